package dev.grainline.postgres.internal;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Row;
import dev.grainline.jdbc.Link;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the catalog says of tables and views. It lists them whatever the user's privileges. */
record Relations(Link link, LongNames names) {
  static final String TEMPORARY = "pg_temp";

  /** The alias by which the text of a view shows that it is a model's. */
  static final String OWN_VIEW = "grainline_view";

  /** The alias in a model's view that has lost its input, and only fails until it is made again. */
  static final String STALE_VIEW = "grainline_stale";

  private static final String KINDS = "relkind IN ('r', 'p', 'v', 'm', 'f')";

  /**
   * A table or view.
   *
   * @param kind as DROP and ALTER spell it
   * @param rows how many it had when it was last analyzed, or -1
   */
  record Relation(long oid, TableName name, String kind, long rows) {
    boolean isTable() {
      return kind.equals("TABLE");
    }

    boolean isView() {
      return kind.equals("VIEW");
    }

    String sql() {
      return kind + " " + name.sql();
    }
  }

  /** A subquery of a schema's number. */
  static String namespace(String schema) {
    return schema.equals(TEMPORARY)
        ? "pg_my_temp_schema()"
        : "(SELECT oid FROM pg_namespace WHERE nspname = "
            + Sql.text(LongNames.shorten(schema))
            + ")";
  }

  /** A condition on the view {@code c}: its text has this alias. */
  static String hasAlias(String alias) {
    return "EXISTS (SELECT FROM pg_rewrite WHERE ev_class = c.oid AND CAST(ev_action AS text) LIKE '%:aliasname "
        + alias
        + " %')";
  }

  boolean hasSchema(String schema) {
    return !link.query("SELECT " + namespace(schema)).get(0).isNull(0);
  }

  Optional<Relation> find(TableName table) {
    return where(named(table)).stream()
        .map(found -> new Relation(found.oid, table, found.kind, found.rows))
        .findFirst();
  }

  List<Relation> in(String schema) {
    return where("relnamespace = " + namespace(schema)).stream()
        .map(
            found ->
                new Relation(
                    found.oid, new TableName(schema, found.name.name()), found.kind, found.rows))
        .toList();
  }

  /** The views that read a relation, directly or not, each before those that it reads. */
  List<Relation> dependents(Relation relation) {
    return link
        .query(
            """
        WITH RECURSIVE readers (oid, depth) AS (
          SELECT CAST(%s AS oid), 0
          UNION
          SELECT ev_class, depth + 1 FROM readers
          JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = readers.oid AND classid = 'pg_rewrite'::regclass
          JOIN pg_rewrite r ON r.oid = objid AND rulename = '_RETURN' AND ev_class <> readers.oid
          WHERE depth < 10000)
        SELECT c.oid, nspname, relname, relkind, reltuples FROM (SELECT oid, max(depth) AS depth FROM readers GROUP BY 1) AS readers
        JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace
        WHERE depth > 0 ORDER BY depth DESC, 1"""
                .formatted(relation.oid))
        .stream()
        .map(this::relation)
        .toList();
  }

  /** Whether anything but Grainline's indexes would go with it, or keep it from being dropped. */
  boolean isPinned(Relation relation) {
    return !link.query(
            """
        SELECT FROM pg_class c WHERE oid = %s AND (
          relrowsecurity OR relkind NOT IN ('r', 'v') OR relpersistence = 't'
          OR NOT pg_has_role(relowner, 'USAGE') OR NOT has_schema_privilege(relnamespace, 'CREATE')
          OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attacl IS NOT NULL)
          OR EXISTS (
            SELECT FROM pg_depend
            WHERE (refclassid, refobjid) IN (('pg_class'::regclass, c.oid), ('pg_type'::regclass, reltype)) AND deptype <> 'i'
              AND NOT EXISTS (SELECT FROM pg_rewrite WHERE classid = 'pg_rewrite'::regclass AND oid = objid AND ev_class = c.oid AND rulename = '_RETURN')
              AND NOT EXISTS (SELECT FROM pg_class WHERE classid = 'pg_class'::regclass AND oid = objid AND starts_with(relname, '%s'))))"""
                .formatted(relation.oid, Indexes.PREFIX))
        .isEmpty();
  }

  /** The columns, but none of a stale view. */
  Optional<List<Column>> columns(TableName table) {
    List<Row> rows =
        link.query(
            """
        SELECT attname, atttypid, atttypmod FROM pg_class c
        LEFT JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
        WHERE %s AND %s AND NOT %s ORDER BY attnum"""
                .formatted(named(table), KINDS, hasAlias(STALE_VIEW)));
    TypeCatalog types = new TypeCatalog(link::query, names);
    return rows.isEmpty()
        ? Optional.empty()
        : Optional.of(
            rows.stream()
                .filter(row -> !row.isNull(0))
                .map(row -> types.column(row.text(0), row.number(1), row.number(2)))
                .toList());
  }

  /** By name and in order, each column's type and collation, as a definition spells them. */
  Map<String, String> definitions(Relation table) {
    Map<String, String> columns = new LinkedHashMap<>();
    link.query(
            """
        SELECT attname, concat(format_type(atttypid, atttypmod), ' COLLATE ' || CAST(CAST(nullif(attcollation, 0) AS regcollation) AS text))
        FROM pg_attribute WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped ORDER BY attnum"""
                .formatted(table.oid()))
        .forEach(row -> columns.put(row.text(0), row.text(1)));
    return columns;
  }

  /** The statements that drop schemas and what is in them. They fail if anything else needs it. */
  List<String> dropSchemas(List<String> schemas) {
    List<Relation> relations = schemas.stream().flatMap(schema -> in(schema).stream()).toList();
    List<String> statements = new ArrayList<>();
    for (String kind : List.of("VIEW", "TABLE")) {
      drop(
              kind,
              relations.stream()
                  .filter(each -> each.kind.equals(kind))
                  .map(each -> each.name.sql()))
          .ifPresent(statements::add);
    }
    drop(
            "TYPE",
            schemas.stream()
                .flatMap(
                    schema ->
                        link
                            .query(
                                "SELECT relname FROM pg_class WHERE relkind = 'c' AND starts_with(relname, 'grainline_') AND relnamespace = "
                                    + namespace(schema))
                            .stream()
                            .map(row -> new TableName(schema, row.text(0)).sql())))
        .ifPresent(statements::add);
    drop("SCHEMA IF EXISTS", schemas.stream().map(Sql::quote)).ifPresent(statements::add);
    return statements;
  }

  private static Optional<String> drop(String kind, Stream<String> all) {
    return Optional.of(all.collect(joining(", ")))
        .filter(list -> !list.isEmpty())
        .map(list -> "DROP " + kind + " " + list);
  }

  private static String named(TableName table) {
    return "relname = "
        + Sql.text(LongNames.shorten(table.name()))
        + " AND relnamespace = "
        + namespace(table.schema());
  }

  private List<Relation> where(String condition) {
    return link
        .query(
            "SELECT c.oid, nspname, relname, relkind, reltuples FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE %s AND %s ORDER BY relname"
                .formatted(KINDS, condition))
        .stream()
        .map(this::relation)
        .toList();
  }

  private Relation relation(Row row) {
    String kind =
        switch (row.text(3)) {
          case "v" -> "VIEW";
          case "m" -> "MATERIALIZED VIEW";
          case "f" -> "FOREIGN TABLE";
          default -> "TABLE";
        };
    return new Relation(
        row.number(0),
        new TableName(names.restore(row.text(1)), names.restore(row.text(2))),
        kind,
        row.number(4));
  }
}
