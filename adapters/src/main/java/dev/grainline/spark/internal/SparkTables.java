package dev.grainline.spark.internal;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Row;
import dev.grainline.engine.internal.Buckets;
import dev.grainline.iceberg.internal.FileLayout;
import dev.grainline.jdbc.Link;
import dev.grainline.jdbc.TableSql;
import dev.grainline.spark.internal.SparkCatalog.Kind;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Creates and replaces Iceberg tables, with their partitions and the order of their files. */
record SparkTables(SparkSession session, Link link, SparkCatalog catalog) {
  private static final Pattern BY_TIME = Pattern.compile("(day|month|year)s\\((.*)\\)");
  private static final Pattern BY_BUCKET = Pattern.compile("bucket\\((\\d+), (.*)\\)");
  private static final Pattern SORTED =
      Pattern.compile("(?:^|, )(.+?) (ASC|DESC) NULLS (?:FIRST|LAST)");

  static String definition(Column column) {
    return column.sql()
        + " "
        + SparkTypes.spell(column.stored())
        + SparkTypes.JSON_COLUMNS.comment(column).map(text -> " COMMENT " + text).orElse("");
  }

  void create(TableName table, List<Column> columns, Layout layout) {
    FileLayout files = FileLayout.of(layout, columns);
    session.needSchema(table);
    try {
      session.write(
          "CREATE TABLE IF NOT EXISTS "
              + table.sql()
              + columns.stream().map(SparkTables::definition).collect(joining(", ", " (", ")"))
              + using(files));
    } catch (EngineException e) {
      // Another run may just have made it.
      if (!SparkCatalog.list(link, table.schema()).containsKey(table.name())) {
        throw e;
      }
    }
    catalog.made(table, Kind.TABLE, columns);
    if (!files.order().isEmpty()) {
      sort(table, files);
    }
  }

  /** Gives a table a relation's rows and these columns, in one commit that keeps its history. */
  void replace(TableName table, List<Column> columns, FileLayout files, String relation) {
    session.needSchema(table);
    if (!session.isTable(table)) {
      session.drop(table);
    }
    // A replaced table keeps its old partition specs, which know their columns by name and type.
    List<Column> retyped =
        session.columns(table).orElse(List.of()).stream()
            .filter(
                old ->
                    old.type().isTemporal()
                        && Column.find(columns, old.name())
                            .filter(now -> !now.type().equals(old.type()))
                            .isPresent())
            .toList();
    List<Column> before = session.columns(table).orElse(List.of());
    String rows =
        Sql.select(
            before.stream()
                .map(column -> retyped.contains(column) ? retired(column) : column.sql())
                .toList(),
            relation);
    retyped.forEach(column -> session.write(renaming(table, column.sql(), retired(column))));
    try {
      // The rows come laid out already, and a shuffle would undo their order.
      session.write(
          "CREATE OR REPLACE TABLE %s%s TBLPROPERTIES ('write.distribution-mode' = 'none') AS\n%s%s"
              .formatted(
                  table.sql(),
                  using(files),
                  TableSql.typed(
                      session.dialect(),
                      columns,
                      relation.equals(table.sql()) ? rows : "SELECT * FROM " + relation),
                  files.order().isEmpty() ? "" : "\nSORT BY " + order(files)));
    } catch (GrainlineException e) {
      retyped.forEach(column -> session.tidy(renaming(table, retired(column), column.sql())));
      throw e;
    }
    catalog.made(table, Kind.TABLE, columns);
    sort(table, files);
    for (Column column : columns) {
      SparkTypes.JSON_COLUMNS
          .comment(column)
          .ifPresent(
              text ->
                  session.write(
                      "ALTER TABLE %s ALTER COLUMN %s COMMENT %s"
                          .formatted(table.sql(), column.sql(), text)));
    }
  }

  /** Changes the buckets and the order of the files that are written from now on. */
  void arrange(TableName table, FileLayout wanted) {
    List<String> old = buckets(layout(table, session.columns(table).orElse(List.of())));
    List<String> now = buckets(wanted);
    old.stream()
        .filter(field -> !now.contains(field))
        .forEach(
            field ->
                session.write("ALTER TABLE " + table.sql() + " DROP PARTITION FIELD " + field));
    now.stream()
        .filter(field -> !old.contains(field))
        .forEach(
            field -> session.write("ALTER TABLE " + table.sql() + " ADD PARTITION FIELD " + field));
    sort(table, wanted);
  }

  /** A table's present layout, as far as it names these columns. */
  FileLayout layout(TableName table, List<Column> columns) {
    Optional<String> time = Optional.empty();
    String period = "month";
    List<String> bucketed = new ArrayList<>();
    int count = 0;
    for (Row row : link.query("DESCRIBE TABLE " + table.sql())) {
      Matcher byTime = BY_TIME.matcher(row.text(1));
      Matcher byBucket = BY_BUCKET.matcher(row.text(1));
      if (byTime.matches()) {
        time = named(byTime.group(2), columns);
        period = byTime.group(1);
      } else if (byBucket.matches()) {
        named(byBucket.group(2), columns).ifPresent(bucketed::add);
        count = Integer.parseInt(byBucket.group(1));
      }
    }
    List<Layout.Order> order =
        SORTED
            .matcher(property(table, "sort-order").orElse(""))
            .results()
            .flatMap(
                field ->
                    named(field.group(1), columns)
                        .map(name -> new Layout.Order(name, field.group(2).equals("DESC")))
                        .stream())
            .toList();
    return new FileLayout(
        time,
        period,
        Optional.of(new Buckets(bucketed, count)).filter(unused -> !bucketed.isEmpty()),
        order);
  }

  Optional<String> property(TableName table, String name) {
    return link.query("SHOW TBLPROPERTIES " + table.sql()).stream()
        .filter(row -> row.text(0).equals(name))
        .map(row -> row.text(1))
        .findFirst();
  }

  private void sort(TableName table, FileLayout files) {
    String distribution = fields(files).isEmpty() ? "" : "DISTRIBUTED BY PARTITION ";
    session.write(
        "ALTER TABLE "
            + table.sql()
            + " WRITE "
            + distribution
            + (files.order().isEmpty() ? "UNORDERED" : "LOCALLY ORDERED BY " + order(files)));
  }

  private static String order(FileLayout files) {
    return files.order().stream().map(Layout.Order::sql).collect(joining(", "));
  }

  private static String using(FileLayout files) {
    return "\nUSING iceberg"
        + (fields(files).isEmpty()
            ? ""
            : " PARTITIONED BY (" + String.join(", ", fields(files)) + ")");
  }

  private static List<String> fields(FileLayout files) {
    return Stream.concat(
            files.time().stream().map(name -> files.period() + "s(" + quote(name) + ")"),
            buckets(files).stream())
        .toList();
  }

  private static List<String> buckets(FileLayout files) {
    return files.buckets().stream()
        .flatMap(
            buckets ->
                buckets.columns().stream()
                    .map(name -> "bucket(" + buckets.count() + ", " + quote(name) + ")"))
        .toList();
  }

  private static Optional<String> named(String written, List<Column> columns) {
    return columns.stream()
        .map(Column::name)
        .filter(name -> written.equals(name) || written.equals(NativeSql.name(name)))
        .findFirst();
  }

  private static String retired(Column column) {
    return quote(column.name() + "__retired");
  }

  private static String renaming(TableName table, String from, String to) {
    return "ALTER TABLE " + table.sql() + " RENAME COLUMN " + from + " TO " + to;
  }
}
