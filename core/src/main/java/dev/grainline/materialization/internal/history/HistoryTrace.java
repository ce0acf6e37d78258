package dev.grainline.materialization.internal.history;

import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Versions;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.columns.Unlisted;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The columns of an {@link EntityHistory}, told with no warehouse. */
final class HistoryTrace {
  private final HistoryFeed feed;
  private final Tracer tracer;
  private final Flow input;
  private final List<TracedColumn> keys;
  private final Flow values;
  private final List<TracedColumn> time;
  private final List<TracedColumn> deletion;

  HistoryTrace(HistoryFeed feed, Tracer tracer) {
    Model model = feed.model();
    this.feed = feed;
    this.tracer = tracer;
    this.input =
        feed.input()
            .trace(tracer, feed.timing(), new Input.Reading(true, List.of(), feed.steering()));
    this.time = feed.input().tracedTime(input).stream().toList();
    this.keys = tracer.require(input, model.grain(), model.at(ModelKeys.GRAIN));
    this.deletion =
        feed
            .deletedWhen()
            .map(sql -> tracer.value(input, "__input", EntityHistory.DELETED, sql))
            .stream()
            .toList();
    Stream.of(keys, time, deletion).forEach(tracer::use);
    tracer.order(input, model.get(HistoryFeed.ORDER_BY), model.at(HistoryFeed.ORDER_BY));

    List<String> hidden = new ArrayList<>(feed.steering());
    hidden.addAll(feed.stamps());
    hidden.addAll(model.grain());
    time.forEach(column -> hidden.add(column.name()));
    feed.input().origin().ifPresent(origin -> hidden.addAll(tracer.pathColumns(origin)));
    this.values = tracer.typed(input.passed().keeping(column -> !column.isAmong(hidden)));
  }

  /** The values in which a difference is a change; all of them, unless {@code track} says. */
  Flow tracked() {
    Model model = feed.model();
    return model
        .find(HistoryFeed.TRACK)
        .map(names -> Flow.of(tracer.require(values, names, model.at(HistoryFeed.TRACK))))
        .orElse(values);
  }

  Flow values() {
    return values;
  }

  /** The keys, these columns, and the values; a difference in {@code compared} is a change. */
  Flow rows(Flow compared, List<TracedColumn> between) {
    tracer.useAll(compared);
    return values.with(keys).plus(between).plus(values.listing(compared.columns()).columns());
  }

  /** The rows, and a second column for each tracked value, with a suffix to its name. */
  Flow withTracked(Flow rows, String suffix) {
    Flow tracked = tracked();
    Flow all =
        rows.plus(
            tracked.columns().stream()
                .map(
                    column ->
                        TracedColumn.of(column.name() + suffix, List.of(column))
                            .typed(column.type()))
                .toList());
    return tracked.unlisted().map(others -> all.opened(Unlisted.from(others.from()))).orElse(all);
  }

  /** A column that dates a change. */
  TracedColumn date(String name) {
    return TracedColumn.of(name, time).typed(feed.isFull() ? ds().type() : time.get(0).type());
  }

  /** A column that tells deletions from other changes. */
  TracedColumn kind(Column column) {
    return TracedColumn.of(column, deletion);
  }

  TracedColumn ds() {
    return input.listed(Input.PARTITION).orElseThrow().named(TimeSql.DS);
  }

  /** The last columns of a table of versions. */
  List<TracedColumn> validity() {
    return List.of(
        date(Versions.VALID_FROM),
        date(Versions.VALID_TO),
        TracedColumn.of(new Column(Versions.IS_CURRENT, SqlType.Simple.BOOLEAN), time));
  }
}
