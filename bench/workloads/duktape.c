// A mix of JavaScript for Duktape: calls, objects, strings, regular
// expressions, and JSON.

#include "workload.h"

#include "duktape.h"

static const char script[] =
    "(function (rounds) {"
    "  function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "  var sum = 0;"
    "  for (var round = 0; round < rounds; ++round) {"
    "    var rows = [];"
    "    for (var i = 0; i < 200; ++i)"
    "      rows.push({id: i * 7919 % 1009, name: 'row ' + i, tags: [i, i / "
    "3]});"
    "    rows = JSON.parse(JSON.stringify(rows));"
    "    rows.forEach(function (row) {"
    "      var name = row.name.toUpperCase().replace(/([A-Z]+) (\\d+)/, "
    "'$2$1');"
    "      sum += name.length + name.charCodeAt(0) + Math.floor(row.tags[1]);"
    "    });"
    "    sum += rows.map(function (row) { return row.name; })"
    "               .join(',').split(' ').length + fib(16);"
    "  }"
    "  return sum;"
    "})";

unsigned long workload(unsigned rounds) {
  duk_context *context = duk_create_heap_default();
  duk_eval_string(context, script);
  duk_push_uint(context, rounds);
  duk_call(context, 1);
  unsigned long result = duk_get_uint(context, -1);
  duk_destroy_heap(context);
  return result;
}
