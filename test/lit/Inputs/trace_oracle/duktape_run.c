// Has Duktape run scripts, some of which it leaves by longjmp.

#include "duktape.h"

void *allocate(size_t size);
void *reallocate(void *old, size_t size);

static void *get(void *context, size_t size) { return allocate(size); }
static void *resize(void *context, void *old, size_t size) {
  return reallocate(old, size);
}
static void release(void *context, void *block) {}

static const char *const scripts[] = {
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } fib(9)",
    "JSON.parse(JSON.stringify([{a: 1.5, b: 'x\\n'}, null, [true]], null, 2))",
    "'Row 12'.toUpperCase().replace(/([A-Z]+) (\\d+)/g, "
    "'$2$1').split('').reverse().join()",
    "var s = 0; for (var k in {a: 1, b: 2}) switch (k) { case 'a': continue; "
    "default: s++; }",
    "try { null.x; } catch (e) { String(e); } finally { [1, 2].map(Math.sqrt); "
    "}",
    "new Uint8Array(new ArrayBuffer(8)).subarray(2).length + "
    "parseFloat('1e-7').toFixed(9)",
    "Duktape.dec('base64', Duktape.enc('base64', encodeURIComponent('a b/c')))",
    "JSON.parse('{\"a\": [1, }')",
    "function (",
    "new RegExp('(a')",
    "(function deep(n) { if (!n) throw new RangeError('end'); [n - "
    "1].forEach(deep); })(3)",
};

void run(void) {
  duk_context *context = duk_create_heap(get, resize, release, NULL, NULL);
  for (size_t i = 0; i < sizeof scripts / sizeof *scripts; ++i) {
    duk_peval_string(context, scripts[i]);
    duk_safe_to_string(context, -1);
  }
  duk_destroy_heap(context);
}
