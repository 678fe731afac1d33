#include "wordcount.h"

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>

PYBIND11_MODULE(_native, module) {
  module.def("for_each_word", for_each_word);
  module.def("count", count);
  module.def("most_common", most_common);
}
