package dev.grainline.ingest;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.Session;
import dev.grainline.model.Source;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** The sources of one open target. */
public final class Sources {
  public Sources(Ingest ingest) {}

  public Optional<String> relation(Source source, Session session) {
    throw new UnsupportedOperationException();
  }

  public String placeholder(Source source, Dialect dialect) {
    throw new UnsupportedOperationException();
  }

  public Optional<String> rejects(Source source, Session session) {
    throw new UnsupportedOperationException();
  }

  public Optional<String> quarantined(Source source, Session session) {
    throw new UnsupportedOperationException();
  }

  public Refreshed refresh(Source source, Session session, Consumer<IntervalSet> changing) {
    throw new UnsupportedOperationException();
  }

  public IntervalSet pending(Source source, Session session) {
    throw new UnsupportedOperationException();
  }

  public Preview preview(Source source, Session session) {
    throw new UnsupportedOperationException();
  }

  public IntervalSet ready(
      Source source,
      PartitionSize readerSize,
      Session session,
      Function<Interval, String> readySql) {
    throw new UnsupportedOperationException();
  }

  public String waitingFor(Source source) {
    throw new UnsupportedOperationException();
  }

  public Optional<Staleness> freshness(Source source, Session session) {
    throw new UnsupportedOperationException();
  }

  public List<TableName> tables(Source source) {
    throw new UnsupportedOperationException();
  }
}
