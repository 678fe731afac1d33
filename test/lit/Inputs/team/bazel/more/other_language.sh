#!/usr/bin/env bash
printf '%s\n' SF:more/other.py DA:1,7 end_of_record >"$COVERAGE_DIR/pylcov.dat"
