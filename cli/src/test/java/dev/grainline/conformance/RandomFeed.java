package dev.grainline.conformance;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Random extracts or changes of three keys, with gaps, copies, NULLs and rows before the start. */
final class RandomFeed {
  static final LocalDate START = LocalDate.of(2024, 3, 7);

  record Entity(String user, int from) {}

  record Values(String tier, Integer score) {}

  record Line(Entity key, LocalDateTime at, int sequence, boolean isDelete, Values values) {}

  private RandomFeed() {}

  /** In order of time and sequence, from before the start through the last day. */
  static List<Line> lines(Random random, boolean isFull, boolean isOrdered, int days) {
    List<Line> lines = new ArrayList<>();
    for (int day = -2; day < days; day++) {
      for (int hour : new int[] {0, 11, 23}) {
        boolean isLast = day == days - 1 && hour == 11;
        if (random.nextInt(5) < 3 && !isLast) {
          continue;
        }
        for (Entity key : List.of(new Entity("a", 1), new Entity("a", 2), new Entity("b", 1))) {
          int copies =
              isLast && key.from == 2
                  ? 1
                  : random.nextInt(isFull ? 5 : 3) == 0 ? 0 : 1 + random.nextInt(2);
          Line line = null;
          for (int copy = 0; copy < copies; copy++) {
            if (line == null || isOrdered) {
              Values values =
                  new Values(
                      Arrays.asList("free", "free", "gold", null).get(random.nextInt(4)),
                      random.nextInt(5) == 0 ? null : random.nextInt(4));
              line =
                  new Line(
                      key,
                      START.plusDays(day).atTime(hour, 0),
                      copy,
                      !isFull && random.nextInt(5) == 0,
                      values);
            }
            lines.add(line);
          }
        }
      }
    }
    return lines;
  }
}
