package dev.grainline.template;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.Suggestions;
import dev.grainline.model.Ref;
import dev.grainline.sql.Sql;
import dev.grainline.sql.Value;
import dev.grainline.template.internal.RelationColumns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** The macros under {@code std/}, which give the same values on every engine. */
final class StandardMacros {
  static final String PACKAGE = "std/";

  private record Definition(List<String> arguments, BiFunction<StandardCall, String, String> sql) {}

  private static final Map<String, Definition> ALL =
      Map.of(
          "std/surrogate_key", new Definition(List.of("columns"), StandardMacros::surrogateKey),
          "std/star",
              new Definition(
                  List.of("from", "except", "alias", "prefix"), (call, engine) -> star(call)),
          "std/safe_divide",
              new Definition(List.of("numerator", "denominator"), StandardMacros::safeDivide),
          "std/pivot",
              new Definition(
                  List.of("column", "values", "agg", "of", "prefix", "suffix"),
                  (call, engine) -> pivot(call)),
          "std/union",
              new Definition(
                  List.of("from", "except", "source_column"), (call, engine) -> union(call)),
          "std/date_add", new Definition(List.of("unit", "amount", "date"), StandardDates::add),
          "std/date_diff", new Definition(List.of("unit", "from", "to"), StandardDates::difference),
          "std/date_spine", new Definition(List.of("unit", "from", "to"), StandardDates::spine));

  private StandardMacros() {}

  static String expand(StandardCall call, String engine) {
    Definition macro = ALL.get(call.name());
    if (macro == null) {
      throw call.refusal(
          "unknown macro \"" + call.name() + "\"",
          Suggestions.fix(call.name(), new TreeSet<>(ALL.keySet())));
    }
    call.takes(macro.arguments());
    return macro.sql().apply(call, engine);
  }

  /** Each value follows its length, so no two lists of values have one text. */
  private static String surrogateKey(StandardCall call, String engine) {
    String text =
        call.items("columns").stream()
            .map(
                column ->
                    "coalesce(CAST(length(CAST(%1$s AS varchar)) AS varchar) || ':' || CAST(%1$s AS varchar), '-')"
                        .formatted(call.sql(column)))
            .collect(joining(" || "));
    return engine.equals("trino")
        ? "lower(to_hex(md5(to_utf8(" + text + "))))"
        : "md5(" + text + ")";
  }

  private static String star(StandardCall call) {
    String qualifier = call.has("alias") ? call.sql("alias") + "." : "";
    String prefix = call.word("prefix", "");
    return kept(call, call.columns(call.relation(call.item("from")))).stream()
        .map(
            column ->
                qualifier
                    + quote(column.name())
                    + (prefix.isEmpty() ? "" : " AS " + quote(prefix + column.name())))
        .collect(joining(", "));
  }

  private static String safeDivide(StandardCall call, String engine) {
    return "(CAST(%s AS %s) / nullif(%s, 0))"
        .formatted(
            call.sql("numerator"),
            engine.equals("postgres") ? "double precision" : "double",
            call.sql("denominator"));
  }

  private static String pivot(StandardCall call) {
    String aggregate = call.has("agg") ? call.sql("agg") : call.has("of") ? "sum" : "count";
    List<String> columns = new ArrayList<>();
    for (StandardCall.Item item : call.items("values")) {
      Value value =
          item.value()
              .orElseGet(
                  () ->
                      item.text().startsWith("'")
                          ? new Value.Chars(item.word().replace("''", "'"))
                          : Value.infer(item.word()));
      columns.add(
          "%s(CASE WHEN (%s) %s THEN %s END) AS %s"
              .formatted(
                  aggregate,
                  call.sql("column"),
                  value instanceof Value.Null ? "IS NULL" : "= " + value.literal(),
                  call.has("of") ? call.sql("of") : "1",
                  quote(call.word("prefix", "") + value.raw() + call.word("suffix", ""))));
    }
    return String.join(",\n", columns);
  }

  private static String union(StandardCall call) {
    List<Ref> relations = call.items("from").stream().map(call::relation).toList();
    Map<String, RelationColumns.Listed> all = new LinkedHashMap<>();
    relations.forEach(
        relation ->
            call.columns(relation)
                .forEach(
                    column -> all.putIfAbsent(column.name().toLowerCase(Locale.ROOT), column)));
    List<RelationColumns.Listed> kept = kept(call, List.copyOf(all.values()));
    List<String> selects = new ArrayList<>();
    for (Ref relation : relations) {
      List<RelationColumns.Listed> own = call.columns(relation);
      List<String> items = new ArrayList<>();
      for (RelationColumns.Listed column : kept) {
        String missing =
            column.engineType().map(type -> "CAST(NULL AS " + type + ")").orElse("NULL");
        items.add(
            own.stream()
                .filter(each -> each.name().equalsIgnoreCase(column.name()))
                .findFirst()
                .map(each -> quote(each.name()))
                .orElse(missing + " AS " + quote(column.name())));
      }
      if (call.has("source_column")) {
        items.add(
            "CAST("
                + Sql.text(relation.name())
                + " AS varchar) AS "
                + quote(call.word("source_column", "")));
      }
      selects.add(Sql.select(items, call.tag(relation) + " AS branch"));
    }
    return Sql.unionAll(selects);
  }

  /** The columns that {@code except} does not name. */
  private static List<RelationColumns.Listed> kept(
      StandardCall call, List<RelationColumns.Listed> columns) {
    List<RelationColumns.Listed> kept = new ArrayList<>(columns);
    List<String> names = columns.stream().map(RelationColumns.Listed::name).toList();
    for (StandardCall.Item item : call.itemsIfAny("except")) {
      if (names.stream().noneMatch(item.word()::equalsIgnoreCase)) {
        throw call.refusal(
            "there is no column \"" + item.word() + "\" to leave out",
            Suggestions.fix(item.word(), names));
      }
      kept.removeIf(column -> column.name().equalsIgnoreCase(item.word()));
    }
    if (kept.isEmpty()) {
      throw call.refusal("no column is left", "name fewer in except");
    }
    return kept;
  }
}
