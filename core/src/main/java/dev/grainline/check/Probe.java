package dev.grainline.check;

import java.util.List;

/** A rule that runs statements of its own. */
non-sealed interface Probe extends Rule {
  /** At most one failure for each partition, in order. */
  List<Failure> judge(Trial trial);
}
