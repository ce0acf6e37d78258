package dev.grainline.run.internal.build;

import dev.grainline.check.Subject;
import dev.grainline.engine.Write;
import dev.grainline.ledger.NodeState;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Rows;
import dev.grainline.run.Bench;
import dev.grainline.run.internal.publish.Destination;
import dev.grainline.run.internal.test.RowsUnderTest;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Optional;

/**
 * The query for some partitions of one destination, before any of it is written.
 *
 * @param state the destination's state so far
 * @param open the range's last partition, if it is not ready
 */
public record RangeQuery(
    Destination to,
    NodeState state,
    Context context,
    Rows rows,
    IntervalSet times,
    Optional<Interval> open) {
  public static RangeQuery of(
      Bench bench, Destination to, NodeState state, IntervalSet times, Optional<Interval> open) {
    Context context =
        bench
            .context()
            .withSelf(to.storage().sql())
            .readyThrough(open.map(Interval::end).orElse(Interval.END));
    return new RangeQuery(
        to,
        state,
        context,
        new Scatter(to.model(), context.dialect()).rows(context, times),
        times,
        open);
  }

  /** From the first of the times to the last. */
  public Interval range() {
    return Scatter.around(times);
  }

  /** The rows to test, given their relation and that of the whole table. */
  public Subject subject(String written, String table) {
    return RowsUnderTest.drafted(this, written, table);
  }

  /** Replaces the range of the table with a query's rows. */
  public Write write(String select) {
    return write(to.storage(), rows.columns(), select);
  }

  public Write writeRejects(String select) {
    return write(to.rejects(), Destination.rejectColumns(rows.columns()), select);
  }

  private Write write(TableName table, List<Column> columns, String select) {
    return new Write(
        table,
        columns,
        to.layout(rows),
        to.scope(context.time(), rows.columns(), times),
        List.of(select));
  }
}
