package dev.grainline.conformance;

import java.util.List;
import java.util.Random;

/** Builds a project's partitions in random ranges, with one of them built again. */
final class Splits {
  private Splits() {}

  /** Builds through the last of these days or hours. */
  static void build(TestProject project, List<String> partitions, Random random) {
    int last = partitions.size() - 1;
    for (int at = random.nextInt(partitions.size());
        at < last;
        at += 1 + random.nextInt(1 + random.nextInt(partitions.size()))) {
      project.call("run", "--date", partitions.get(at));
    }
    project.call("run", "--date", partitions.get(last));
    if (random.nextBoolean()) {
      String again = partitions.get(random.nextInt(partitions.size()));
      project.call("backfill", "--from", again, "--to", again);
    }
  }
}
