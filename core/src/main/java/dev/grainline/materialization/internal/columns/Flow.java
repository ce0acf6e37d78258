package dev.grainline.materialization.internal.columns;

import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.sql.Column;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The columns of some rows on their way through a model: to {@code Rows} what a plan is to a query.
 *
 * @param columns those that are known; in order, unless there are others
 * @param unlisted present if there may be others
 * @param shapedBy the inputs whose new columns would be among these
 */
public record Flow(List<TracedColumn> columns, Optional<Unlisted> unlisted, Set<Ref> shapedBy) {

  /** Just these columns. */
  public static Flow of(List<TracedColumn> columns) {
    return new Flow(columns, Optional.empty(), Set.of());
  }

  /** A relation that is computed from nothing in the project, and may have other columns. */
  public static Flow stored(List<Column> columns, boolean isComplete) {
    return new Flow(
        columns.stream().map(column -> TracedColumn.of(column, List.of())).toList(),
        isComplete ? Optional.empty() : Optional.of(Unlisted.from(Set.of())),
        Set.of());
  }

  /** Whether each column is listed, but for a {@code ds} that an open input may have. */
  public boolean isNamed() {
    return unlisted.map(Unlisted::isOnlyDs).orElse(true);
  }

  public Optional<TracedColumn> listed(String name) {
    for (TracedColumn column : columns) {
      if (column.isNamed(name)) {
        return Optional.of(column);
      }
    }
    return Optional.empty();
  }

  /** The column of this name; nothing only if there surely is none. */
  public Optional<TracedColumn> find(String name) {
    return listed(name).or(() -> unlisted.flatMap(others -> others.column(name)));
  }

  public List<String> names() {
    return columns.stream().map(TracedColumn::name).toList();
  }

  /** These columns in place of those that are listed. */
  public Flow with(List<TracedColumn> others) {
    return new Flow(others, unlisted, shapedBy);
  }

  public Flow plus(List<TracedColumn> more) {
    return with(Stream.concat(columns.stream(), more.stream()).toList());
  }

  /** With each column in the place of the one of its name, or else at the end. */
  public Flow putting(List<TracedColumn> others) {
    List<TracedColumn> all = new ArrayList<>(columns);
    for (TracedColumn column : others) {
      listed(column.name())
          .ifPresentOrElse(old -> all.set(columns.indexOf(old), column), () -> all.add(column));
    }
    return with(all);
  }

  /** With these columns listed, which are sure to be among the others if they are not. */
  public Flow listing(List<TracedColumn> known) {
    Flow flow = this;
    for (TracedColumn column : known) {
      flow = flow.listed(column.name()).isPresent() ? flow : flow.plus(List.of(column));
    }
    return flow;
  }

  /** With more columns that cannot be named. */
  public Flow opened(Unlisted more) {
    return new Flow(columns, Unlisted.either(unlisted, Optional.of(more)), shapedBy);
  }

  public Flow keeping(Predicate<TracedColumn> stays) {
    return with(columns.stream().filter(stays).toList());
  }

  /** As {@code Rows.visible}. */
  public Flow visible() {
    return keeping(column -> !column.name().startsWith("__"));
  }

  /** As {@code Rows.passed}. */
  public Flow passed() {
    return new Flow(
        visible().keeping(column -> !column.isNamed(TimeSql.DS)).columns(),
        unlisted.filter(others -> !others.isOnlyDs()),
        shapedBy);
  }

  /** The columns that a model with this timing can pass on. */
  public Flow passed(Timing timing) {
    return timing.calendar().isPresent() ? passed() : visible();
  }

  /** With the partition of an input's rows as {@code ds}, last, if they are in partitions. */
  public Flow endingInDs(Flow input) {
    return plus(
        input.listed(Input.PARTITION).map(each -> each.named(TimeSql.DS)).stream().toList());
  }

  /** All that any of its columns comes from. */
  public Set<ColumnRef> from() {
    return union(
        TracedColumn.of("", columns).from(), unlisted.map(Unlisted::from).orElse(Set.of()));
  }

  public static <T> Set<T> union(Set<T> some, Set<T> more) {
    Set<T> all = new LinkedHashSet<>(some);
    all.addAll(more);
    return all;
  }
}
