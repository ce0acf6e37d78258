package dev.grainline.run.internal.build;

import dev.grainline.engine.Row;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.run.RunListener;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.time.Interval;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Says how many of its sources' rows a table lacks because the project starts after them. */
final class RowsBeforeStart {
  private RowsBeforeStart() {}

  static void tell(BuildContext build, ModelNode table) {
    Deque<Node> open = new ArrayDeque<>(List.of(table));
    Set<Ref> seen = new HashSet<>();
    while (!open.isEmpty()) {
      for (Edge edge : open.remove().edges()) {
        Node input = build.project().node(edge.input());
        if (edge.mode() == Edge.Mode.TESTED || !seen.add(input.ref())) {
          continue;
        }
        if (input.timing().form() == Timing.Form.VIEW) {
          open.add(input);
        } else if (input instanceof SourceNode source && source.timing().isTimed()) {
          tell(build, table, source);
        }
      }
    }
  }

  private static void tell(BuildContext build, ModelNode table, SourceNode source) {
    Context context = build.bench().context();
    Column time = context.timeColumn(source);
    LocalDateTime start = source.timing().extent().start();
    if (!source.timing().extent().hasStart()) {
      return;
    }
    String leftOut =
        "(%s) OR %s IS NULL"
            .formatted(context.time().within(time, Interval.until(start)), time.sql());
    Row counts =
        build
            .bench()
            .session()
            .query(
                Sql.select(
                        List.of("count(" + time.sql() + ")", "count(*)"),
                        build.bench().relation(source) + " AS earlier")
                    + Sql.where(leftOut))
            .get(0);
    long early = counts.number(0);
    long untimed = counts.number(1) - early;
    List<String> lines = new ArrayList<>();
    if (early > 0) {
      lines.add(
          "%s leaves out %s of %s before start (%s)\n  to take them in, move start in grainline.yml, or remove the source's time"
              .formatted(
                  table.name(),
                  rows(early),
                  source.ref(),
                  start.toLocalTime().equals(LocalTime.MIDNIGHT) ? start.toLocalDate() : start));
    }
    if (untimed > 0) {
      lines.add(
          "%s leaves out %s of %s whose %s is NULL"
              .formatted(table.name(), rows(untimed), source.ref(), time.name()));
    }
    lines.forEach(line -> build.recorder().say(RunListener.Level.WARNING, line));
  }

  private static String rows(long count) {
    return String.format(Locale.ROOT, "%,d row%s", count, count == 1 ? "" : "s");
  }
}
