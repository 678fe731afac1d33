"""Stands in for cc_test, which Bazel 9 has only from a module that cannot be had here."""

def _c_test(ctx):
    program = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.run_shell(
        inputs = ctx.files.srcs,
        outputs = [program],
        arguments = [it.path for it in ctx.files.srcs if it.extension == "c"] + ["-o", program.path],
        command = ctx.var["COMPILE"] + ' -Iinclude -fcoverage-compilation-dir=/proc/self/cwd "$@"',
    )
    return [
        DefaultInfo(executable = program),
        coverage_common.instrumented_files_info(ctx, source_attributes = ["srcs"], metadata_files = [program]),
    ]

c_test = rule(
    implementation = _c_test,
    attrs = {
        "srcs": attr.label_list(allow_files = True),
        "_lcov_merger": attr.label(
            default = configuration_field("coverage", "output_generator"),
            executable = True,
            cfg = "exec",
        ),
    },
    test = True,
)
