package dev.grainline.ingest.internal.table;

import dev.grainline.ingest.Ingest;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.time.Interval;
import dev.grainline.time.Span;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** The recent times of a table, in which each run looks for changed rows. */
record LateWindow(Ingest ingest, Source source) {
  /**
   * How far the table has come: to the time of this check, or of its newest row if it runs behind,
   * and no less far than before.
   */
  Optional<LocalDateTime> reached(Optional<LocalDateTime> before, Optional<LocalDateTime> newest) {
    return Stream.concat(
            before.stream(), newest.map(time -> Interval.earlier(time, ingest.now())).stream())
        .map(time -> time.truncatedTo(ChronoUnit.HOURS))
        .max(Comparator.naturalOrder());
  }

  Interval after(Optional<LocalDateTime> reached) {
    Span late = source.settings().get(SourceKeys.LATE);
    return reached
        .map(time -> Interval.from(late.before(time, ingest.zone()).truncatedTo(ChronoUnit.DAYS)))
        .orElse(Interval.ALL);
  }
}
