// Makes one call of pcast_compare for each argument, NAME[:TYPE]=VALUE,VALUE...
// and then prints the values, so that a test sees what `patch` did.
//
// TYPE is double unless it is float or int. A VALUE of the form VALUExN repeats.
// Other arguments: abort, kill, exit=N, chdir=DIR, fork (a child that exits),
// child (the rest of the arguments run in a child), system=COMMAND, log (a line
// on each standard stream), and close=N (closes every descriptor from N up, then
// opens the file `own` as each number up to 399).
#include <acctwin/compare.h>

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Capacity = 1 << 18 };
static double Doubles[Capacity];
static float Floats[Capacity];
static int Ints[Capacity];

static void record(char *Name, char *Values) {
  size_t Count = 0;
  for (char *Item = strtok(Values, ","); Item; Item = strtok(NULL, ",")) {
    char *Times = strchr(Item, 'x');
    if (Times)
      *Times++ = 0;
    for (int Left = Times ? atoi(Times) : 1; Left > 0; --Left)
      Doubles[Count++] = atof(Item);
  }
  char *Colon = strchr(Name, ':');
  const char *Type = Colon ? Colon + 1 : "double";
  if (Colon)
    *Colon = 0;
  int IsInt = !strcmp(Type, "int"), IsFloat = !strcmp(Type, "float");
  for (size_t I = 0; I < Count; ++I) {
    Floats[I] = IsFloat ? (float)Doubles[I] : 0;
    Ints[I] = IsInt ? (int)Doubles[I] : 0;
  }
  const char *Line = getenv("LINE");
  pcast_compare(IsInt ? (void *)Ints : IsFloat ? (void *)Floats : Doubles, Type,
                Count, Name, "solver.c", "solve", Line ? atoi(Line) : 10);
  printf("after %s:", Name);
  for (size_t I = 0; I < Count && I < 8; ++I)
    printf(" %.9g", IsInt ? Ints[I] : IsFloat ? Floats[I] : Doubles[I]);
  printf("\n");
  fflush(stdout);
}

int main(int Count, char **Arguments) {
  for (int I = 1; I < Count; ++I) {
    char *Word = Arguments[I], *Value = strchr(Word, '=');
    int Status;
    if (Value)
      *Value++ = 0;
    if (!strcmp(Word, "abort")) {
      abort();
    } else if (!strcmp(Word, "kill")) {
      raise(SIGKILL);
    } else if (!strcmp(Word, "exit")) {
      exit(atoi(Value));
    } else if (!strcmp(Word, "chdir")) {
      if (chdir(Value))
        return 99;
    } else if (!strcmp(Word, "system")) {
      if (system(Value) < 0)
        return 99;
    } else if (!strcmp(Word, "log")) {
      puts("logged");
      fflush(stdout);
      fputs("logged\n", stderr);
    } else if (!strcmp(Word, "close")) {
      for (int Number = atoi(Value); Number < 1024; ++Number)
        close(Number);
      for (int Number = atoi(Value); Number < 400; ++Number)
        open("own", O_WRONLY | O_CREAT | O_APPEND, 0666);
    } else if (!strcmp(Word, "fork")) {
      if (!fork())
        exit(0);
      if (wait(&Status) < 0 || Status)
        return 99;
    } else if (!strcmp(Word, "child")) {
      if (fork())
        return wait(&Status) < 0 ? 99 : WEXITSTATUS(Status);
    } else {
      record(Word, Value);
    }
  }
  return 0;
}
