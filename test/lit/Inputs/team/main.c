// Measures the shape that each argument starts with, or is killed by "k".

#include <signal.h>

int square(int), circle(int), triangle(int, int);

int main(int count, char **arguments) {
  for (int i = 1; i < count; ++i) {
    if (*arguments[i] == 's')
      square(2);
    if (*arguments[i] == 'c')
      circle(2);
    if (*arguments[i] == 't')
      triangle(2, 3);
    if (*arguments[i] == 'k')
      raise(SIGKILL);
  }
}
