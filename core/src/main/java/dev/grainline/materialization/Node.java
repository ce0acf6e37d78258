package dev.grainline.materialization;

import dev.grainline.check.Check;
import dev.grainline.check.Quarantine;
import dev.grainline.model.Declared;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.time.Calendar;
import java.util.List;
import java.util.Optional;

/** A source or a model, checked and placed in time. */
public sealed interface Node permits SourceNode, ModelNode, RejectsNode {
  Declared declared();

  Timing timing();

  /** The tests that run before its rows are published, or read. */
  List<Check> checks();

  /** The tests that read what is downstream of it, and so run after it is published. */
  List<Check> lateChecks();

  /** What it is computed from, and what its tests read. */
  List<Edge> edges();

  String kindName();

  /** Whether it sets failing rows aside, in a table of rejects. */
  default boolean quarantines() {
    return declared() instanceof Source source
        ? source.settings().get(SourceKeys.ON_BAD_ROW) == SourceKeys.OnBadRow.QUARANTINE
        : Quarantine.of(checks()).isPresent();
  }

  default Ref ref() {
    return declared().ref();
  }

  default String name() {
    return declared().name();
  }

  default Optional<Calendar> calendar() {
    return timing().calendar();
  }
}
