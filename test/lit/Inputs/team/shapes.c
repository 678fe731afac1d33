// What the tests of a team's reports measure. They depend on its line numbers.

int square(int side) { return side * side; }

int circle(int radius) {
  if (radius < 0) {
    radius = -radius;
    // A comment does not end a range.
    radius += 0;
  }
  return 3 * radius * radius;
}

int triangle(int base, int height) {
  if (base > 0 && height > 0)
    return base * height / 2;
  return 0;
}
