package dev.grainline.cli;

import static dev.grainline.sql.SqlType.Simple.BIGINT;
import static dev.grainline.sql.SqlType.Simple.VARCHAR;

import dev.grainline.api.Backlog;
import dev.grainline.api.Grainline;
import dev.grainline.api.StatusReport;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Row;
import dev.grainline.plan.Status;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    header = "Show which partitions are done, missing, stale and failed.",
    description = "The table is a calendar; csv and json give counts and exact ranges.",
    footer = {"  grainline status", "  grainline status -s revenue --format json"})
final class StatusCommand extends EnvironmentCommand {
  private static final SqlType RANGE =
      new SqlType.RowOf(
          Stream.of("state", "from", "to").map(name -> new Column(name, VARCHAR)).toList());

  private static final SqlType BACKLOG =
      new SqlType.RowOf(
          List.of(
              new Column("destination", VARCHAR),
              new Column("bodies", BIGINT),
              new Column("rows", BIGINT)));

  @Mixin SelectionOptions selection = new SelectionOptions();
  @Mixin FormatOption format = new FormatOption();

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    StatusReport report = grainline.status(selection.get());
    report.importFailures().forEach(console::say);
    List<Status> statuses = report.models();
    if (format.orTable() == Format.TABLE) {
      StatusCalendar.lines(statuses).forEach(console::println);
      report
          .backlog()
          .forEach(
              each ->
                  console.println(
                      ScreenText.escape(
                          "export backlog of %s to %s: %s, %s"
                              .formatted(
                                  each.model(),
                                  each.destination(),
                                  each.bodies() == 1 ? "1 body" : each.bodies() + " bodies",
                                  ScreenText.count(each.rows(), "row")))));
    } else {
      format
          .orTable()
          .print(
              console,
              columns(),
              statuses.stream().map(status -> row(status, report.backlog())).toList());
    }
    return Outcome.DONE;
  }

  private static List<Column> columns() {
    List<Column> columns = new ArrayList<>();
    Stream.of("model", "partition", "status").forEach(n -> columns.add(new Column(n, VARCHAR)));
    Stream.of(PartitionState.values()).forEach(s -> columns.add(new Column(s.toString(), BIGINT)));
    columns.add(new Column("waiting_for", VARCHAR));
    columns.add(new Column("ranges", new SqlType.ArrayOf(RANGE)));
    columns.add(new Column("backlog", new SqlType.ArrayOf(BACKLOG)));
    return columns;
  }

  private static Row row(Status status, List<Backlog> backlog) {
    List<@Nullable Object> values = new ArrayList<>();
    values.add(status.model().name());
    values.add(status.calendar().map(calendar -> calendar.size().toString()).orElse("none"));
    values.add(
        PartitionState.worst(status, Interval.ALL).orElse(PartitionState.MISSING).toString());
    Stream.of(PartitionState.values()).forEach(state -> values.add(state.count(status)));
    values.add(status.waitingFor().orElse(null));
    values.add(status.calendar().map(calendar -> ranges(status, calendar)).orElse(List.of()));
    values.add(
        backlog.stream()
            .filter(each -> each.model().equals(status.model().name()))
            .map(each -> Row.of(each.destination(), (long) each.bodies(), each.rows()))
            .toList());
    return new Row(values);
  }

  private static List<Row> ranges(Status status, Calendar calendar) {
    List<Row> ranges = new ArrayList<>();
    for (PartitionState state : PartitionState.values()) {
      for (Interval range : state.in(status).intervals()) {
        String last = calendar.name(range.end().minusSeconds(1));
        ranges.add(Row.of(state.toString(), calendar.name(range.start()), last));
      }
    }
    ranges.sort(Comparator.comparing(range -> range.text(1)));
    return ranges;
  }
}
