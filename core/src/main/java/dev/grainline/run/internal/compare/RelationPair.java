package dev.grainline.run.internal.compare;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The old and the new rows of a table, each with the session that sees them.
 *
 * @param old can stand after FROM with an alias, as {@code fresh} can
 */
record RelationPair(Session oldSession, String old, Session session, String fresh) {
  private static final String EXTRA = "__extra_";

  RelationPair map(UnaryOperator<String> change) {
    return new RelationPair(oldSession, change.apply(old), session, change.apply(fresh));
  }

  /**
   * For each list of columns, the times at which both have the same rows in them. Rows are counted
   * first, which costs little and mostly settles it.
   */
  List<IntervalSet> same(List<List<Column>> lists, RowGroups groups, IntervalSet within) {
    Map<Interval, List<Row>> counts = read(List.of("count(*)"), groups, within);
    IntervalSet even = within.minus(differing(counts, 0));
    IntervalSet filled = even.intersect(IntervalSet.of(List.copyOf(counts.keySet())));
    if (filled.isEmpty()) {
      return lists.stream().map(unused -> even).toList();
    }
    Dialect dialect = session.dialect();
    List<String> extras =
        lists.stream().flatMap(List::stream).flatMap(this::undigested).distinct().toList();
    Map<Interval, List<Row>> digests =
        map(relation -> with(extras, relation))
            .read(
                lists.stream().map(columns -> dialect.digest(digested(columns, extras))).toList(),
                groups,
                filled);
    return IntStream.range(0, lists.size())
        .mapToObj(i -> even.minus(differing(digests, i)))
        .toList();
  }

  /** A digest takes an infinite time for NULL, so each time goes with its side of the epoch. */
  private Stream<String> undigested(Column column) {
    Dialect dialect = session.dialect();
    if (!isTime(column)) {
      return dialect.undigested(column).stream();
    }
    String isLate = column.sql() + " > " + dialect.cast(Sql.date(LocalDate.EPOCH), column.type());
    return Stream.of(dialect.cast("(" + isLate + ")", SqlType.Simple.VARCHAR));
  }

  private static String with(List<String> extras, String relation) {
    String items =
        IntStream.range(0, extras.size())
            .mapToObj(i -> ", " + extras.get(i) + " AS " + EXTRA + i)
            .collect(joining());
    return extras.isEmpty() ? relation : "(SELECT *" + items + " FROM " + relation + " AS t)";
  }

  private List<Column> digested(List<Column> columns, List<String> extras) {
    return Stream.concat(
            columns.stream().map(Column::asStored),
            columns.stream()
                .flatMap(this::undigested)
                .map(extra -> new Column(EXTRA + extras.indexOf(extra), SqlType.Simple.VARCHAR)))
        .toList();
  }

  private static boolean isTime(Column column) {
    return column.type().isTemporal() && column.type() != SqlType.Simple.DATE;
  }

  /** The rows of both sides by group: what names the group, the side, and the aggregates. */
  private Map<Interval, List<Row>> read(
      List<String> aggregates, RowGroups groups, IntervalSet times) {
    Interval range = new Interval(times.start(), times.end());
    String before = groups.select("0, " + String.join(", ", aggregates), old, range);
    String after = groups.select("1, " + String.join(", ", aggregates), fresh, range);
    List<Row> rows = new ArrayList<>();
    if (oldSession.equals(session)) {
      rows.addAll(session.query(Sql.unionAll(List.of(before, after))));
    } else {
      rows.addAll(oldSession.query(before));
      rows.addAll(session.query(after));
    }
    Map<Interval, List<Row>> byGroup = new HashMap<>();
    rows.forEach(
        row -> byGroup.computeIfAbsent(groups.times(row), unused -> new ArrayList<>()).add(row));
    return byGroup;
  }

  private static IntervalSet differing(Map<Interval, List<Row>> byGroup, int aggregate) {
    return IntervalSet.of(
        byGroup.entrySet().stream()
            .filter(
                group ->
                    !values(group.getValue(), 0, aggregate)
                        .equals(values(group.getValue(), 1, aggregate)))
            .map(Map.Entry::getKey)
            .toList());
  }

  private static List<String> values(List<Row> rows, int side, int aggregate) {
    return rows.stream()
        .filter(row -> row.number(1) == side)
        .map(row -> row.text(2 + aggregate))
        .sorted()
        .toList();
  }
}
