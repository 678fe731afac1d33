// The source of stored reports with MC/DC. They know it by its digest.

int main(int count, char **words) {
  if (count > 1 && words[1][0] == 'x')
    return 1;
  return 0;
}
