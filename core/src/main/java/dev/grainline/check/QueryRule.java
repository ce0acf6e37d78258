package dev.grainline.check;

import java.util.List;

/** A rule that runs statements of its own. */
non-sealed interface QueryRule extends Rule {
  /** At most one failure for each partition, in order. */
  List<Failure> judge(TestExecution trial);
}
