package dev.grainline.ingest.internal.table;

import dev.grainline.engine.Session;
import dev.grainline.ingest.internal.Feed;
import dev.grainline.time.Interval;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.Optional;

/** The holdings of a relation, if there is one, asked of the warehouse. */
record QueriedHoldings(Session session, Optional<String> relation, Optional<TimeBuckets> hours)
    implements Feed.Holdings {

  @Override
  public Optional<LocalDateTime> newest() {
    return relation.flatMap(rows -> hours.flatMap(by -> by.newest(session, rows)));
  }

  @Override
  public Map<Interval, Long> counts(Interval range) {
    return relation
        .flatMap(rows -> hours.map(by -> by.counts(session, rows, range)))
        .orElse(Map.of());
  }
}
