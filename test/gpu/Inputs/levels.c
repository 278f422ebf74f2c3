// Loops at every level, with private data and reductions between them.
#include <stdio.h>
#include <stdlib.h>

enum { Rows = 37, Columns = 21, Depth = 45 };
static int Cube[Rows][Columns][Depth];

#define EXPECT(Condition)                                                      \
  ((Condition) ? (void)0 : (printf("line %d failed\n", __LINE__), exit(1)))

static void collapsed(void) {
#pragma acc parallel loop collapse(3) copyout(Cube)
  for (int I = 0; I < Rows; ++I)
    for (int J = Columns - 1; J >= 0; --J)
      for (int K = 0; K < Depth; ++K)
        Cube[I][J][K] = I + J + K;
  EXPECT(Cube[36][20][44] == 100 && Cube[5][0][7] == 12);
}

static void threeLevels(void) {
  long Total = 0, PerRow[Rows];
#pragma acc parallel loop gang reduction(+ : Total) copyout(PerRow)
  for (int I = 0; I < Rows; ++I) {
    long Row = 1;
#pragma acc loop worker reduction(+ : Row)
    for (int J = 0; J < Columns; ++J) {
      int Staged[Depth], Largest = -1;
#pragma acc loop vector
      for (int K = 0; K < Depth; ++K)
        Staged[Depth - 1 - K] = Cube[I][J][K];
#pragma acc loop vector reduction(max : Largest)
      for (int K = 0; K < Depth; ++K)
        Largest = Staged[K] - K > Largest ? Staged[K] - K : Largest;
      Row += Largest;
    }
    PerRow[I] = Row;
    Total += Row;
  }
  EXPECT(PerRow[0] == 1 + 21 * 44 + 210 && Total == 37 * 1135 + 21 * 666);
}

/// Code between the loops must run once for each gang, not once for each lane.
static void singleLane(int Length) {
  int Steps = 0, Last[4];
#pragma acc parallel loop gang num_gangs(3) copy(Steps) copyout(Last)
  for (int I = 0; I < 4; ++I) {
    double Work[Length], Large[3000];
    int Seen = 0;
    for (int Pass = 0; Pass < I + 1; ++Pass) {
#pragma acc atomic
      ++Steps;
      if (Pass == 1)
        continue;
#pragma acc loop vector
      for (int K = 0; K < Length; ++K) {
        Large[K] = Work[K] = K + Pass;
        if (K == 13)
          Seen = Pass + 1;
      }
    }
    Last[I] = Work[Length - 1] + Large[1] + 100 * Seen;
  }
  EXPECT(Steps == 10 && Last[0] == 150 && Last[1] == 150 && Last[3] == 456);
}

static void arraysAndAtomics(int Bins) {
  int Counts[5] = {1}, Next = 0;
  char Any = 0;
  float Halves = 0;
  double _Complex Turns = 0;
#pragma acc parallel loop reduction(+ : Counts[0 : Bins]) reduction(| : Any)   \
    copy(Next, Halves, Turns)
  for (int I = 0; I < 1000; ++I) {
    ++Counts[I % Bins];
    Any |= 1 << I % 3;
#pragma acc atomic
    Next += 2;
#pragma acc atomic
    Halves += 0.5F;
#pragma acc atomic
    Turns += 2;
  }
  EXPECT(Counts[0] == 201 && Counts[4] == 200 && Any == 7);
  EXPECT(Next == 2000 && Halves == 500 && Turns == 2000);
}

static void kernels(void) {
  int Values[100], Sum = 0;
#pragma acc kernels copyout(Values)
  {
    for (int I = 0; I < 100; ++I)
      Values[I] = 1;
    for (int Step = 1; Sum < 1000; ++Step) {
      for (int I = 0; I < 100; ++I)
        Values[I] += Step;
      for (int I = 0; I < 100; ++I)
        Sum += Values[I];
    }
  }
  EXPECT(Sum == 1300 && Values[99] == 7);
}

#pragma acc routine vector
static int sumOf(const int *Values, int Count) {
  int Sum = 0;
#pragma acc loop vector reduction(+ : Sum)
  for (int I = 0; I < Count; ++I)
    Sum += Values[I];
  return Sum;
}

/// The second loop reads what the first wrote, which only one gang may rely on.
static void sameGangs(void) {
  int Sums[Rows], Twice[Rows];
#pragma acc parallel num_gangs(5) copyin(Cube) create(Sums) copyout(Twice)
  {
#pragma acc loop gang(static : *)
    for (int I = 0; I < Rows; ++I)
      Sums[I] = sumOf(Cube[I][0], Depth);
#pragma acc loop gang(static : *) vector
    for (int I = 0; I < Rows; ++I)
      Twice[I] = 2 * Sums[I];
  }
  for (int I = 0; I < Rows; ++I)
    EXPECT(Twice[I] == 2 * (45 * I + 990));
}

/// Every lane runs the code between the loops, and must see what the loops and
/// the leader wrote.
static void allLanes(void) {
  static int Starts[Rows + 1], Sums[Rows], Scaled[Rows][200];
  for (int I = 0; I <= Rows; ++I)
    Starts[I] = I * I / 2;
#pragma acc parallel loop gang worker num_workers(3) copyin(Cube, Starts)
  for (int I = 0; I < Rows; ++I) {
    int Sum = 0;
#pragma acc loop vector reduction(+ : Sum)
    for (int K = Starts[I]; K < Starts[I + 1]; ++K)
      Sum += K;
    Sums[I] = Sum / (1 + (Sum > 0));
  }
  EXPECT(Sums[0] == 0 && Sums[36] == (648 + 683) * 36 / 4);
#pragma acc parallel loop gang vector_length(200)
  for (int I = 0; I < Rows; ++I) {
    Scaled[I][199] += I + 2;
    int Pivot = Scaled[I][199];
#pragma acc loop vector
    for (int K = 0; K < 200; ++K)
      Scaled[I][K] = K * Pivot;
    Sums[I] = Scaled[I][198] - Scaled[I][130];
  }
  for (int I = 0; I < Rows; ++I)
    EXPECT(Sums[I] == 68 * (I + 2) && Scaled[I][199] == 199 * (I + 2));
}

/// The later nests run again the code that comes before them.
static void sequenceOfNests(int Length) {
  int Values[300], Total = 0, Twice = 0;
#pragma acc kernels copyout(Values) copy(Total) copyin(Length)
  {
    int Half = Length / 2;
    for (int I = 0; I < Length; ++I)
      Values[I] = I;
    for (int I = 0; I < Half; ++I)
      Total += Values[I + Half];
    if (Half < 0)
      for (int I = 0; I < Length; ++I)
        Values[I] = 0;
  }
  // Here a value that the first nest changes must stay as it was read.
#pragma acc kernels copy(Values, Twice)
  {
    int Last = Values[299];
    for (int I = 0; I < 300; ++I)
      Values[I] += Last;
    for (int I = 0; I < 300; ++I)
      Twice += Last;
  }
  EXPECT(Total == 150 * 449 / 2 && Values[299] == 598 && Twice == 299 * 300);
}

/// A lane carries from one level to the next, in counters of any width.
static void strides(long Wide, int Empty) {
  long Sum = 0, Count = 0;
#pragma acc parallel loop collapse(3) num_gangs(3) reduction(+ : Sum, Count)
  for (short I = 9; I >= -2; I -= 3)
    for (long J = Wide; J < Wide + 7; ++J)
      for (unsigned K = 1; K <= 77; K += 2)
        Sum += I * 10000 + (J - Wide) * 100 + K, ++Count;
#pragma acc parallel loop collapse(2) reduction(+ : Count)
  for (int I = 0; I < 5; ++I)
    for (int J = 0; J < Empty; ++J)
      ++Count;
  EXPECT(Count == 4 * 7 * 39 &&
         Sum == 180000L * 7 * 39 + 2100 * 4 * 39 + 39 * 39 * 28);
}

int main(void) {
  allLanes();
  sequenceOfNests(300);
  strides(1L << 40, 0);
  collapsed();
  threeLevels();
  singleLane(50);
  arraysAndAtomics(5);
  kernels();
  sameGangs();
  puts("all right");
}
