package dev.grainline.postgres.internal;

import static java.util.Objects.requireNonNull;

import dev.grainline.engine.Row;
import dev.grainline.jdbc.Link;
import dev.grainline.postgres.internal.Relations.Relation;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;

/**
 * What is needed to make a view again after it is dropped, or to give a table's successor its
 * owner, grants and comment.
 *
 * @param definition the text of a view; empty for a relation that is not to be made again
 * @param blanks a NULL for each of its columns, as a select list
 * @param reads the names of the columns that it reads of other relations
 */
record SavedRelation(
    TableName name,
    String definition,
    String options,
    boolean isModel,
    String blanks,
    Set<String> reads,
    String owner,
    List<String> grants,
    List<Row> comments) {

  static SavedRelation of(Link link, Relation relation, boolean isMadeAgain) {
    Row row =
        link.query(
                """
        SELECT CASE WHEN %2$s THEN pg_get_viewdef(oid) END, ' WITH (' || array_to_string(reloptions, ', ') || ')', %3$s,
          (SELECT string_agg(format('CAST(NULL AS %%s) AS %%I', format_type(atttypid, atttypmod), attname), ', ' ORDER BY attnum)
           FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
          ARRAY(SELECT attname FROM pg_rewrite r JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = r.oid
                JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid WHERE ev_class = c.oid),
          CAST(CAST(relowner AS regrole) AS text),
          ARRAY(SELECT concat(privilege_type, ' ON %%s TO ', CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS regrole) AS text) END,
                  CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)
                FROM aclexplode(relacl) WHERE grantee <> relowner)
        FROM pg_class c WHERE oid = %1$s"""
                    .formatted(relation.oid(), isMadeAgain, Relations.hasAlias(Relations.OWN_VIEW)))
            .get(0);
    return new SavedRelation(
        relation.name(),
        row.text(0),
        row.text(1),
        Objects.equals(row.get(2), true),
        row.text(3),
        Set.copyOf(texts(row, 4)),
        row.text(5),
        texts(row, 6).stream()
            .map(
                grant ->
                    "GRANT "
                        + grant.replaceFirst("%s", Matcher.quoteReplacement(relation.name().sql())))
            .toList(),
        Comments.read(link, relation));
  }

  private static List<String> texts(Row row, int column) {
    return ((List<?>) requireNonNull(row.get(column))).stream().map(String::valueOf).toList();
  }

  String create() {
    return "CREATE VIEW " + name.sql() + options + " AS\n" + definition;
  }

  /** A view with the same columns, which fails when it is read. */
  String createStale() {
    String message =
        "the view " + name + " has lost a column or an input: run grainline run to make it again";
    return "CREATE VIEW %s AS SELECT * FROM (SELECT * FROM (SELECT %s WHERE %s) AS %s) AS %s"
        .formatted(
            name.sql(),
            blanks,
            PostgresPrimitives.INSTANCE.fail(Sql.text(message)),
            Relations.STALE_VIEW,
            Relations.OWN_VIEW);
  }

  /** Gives the relation that now has the name what this one had. */
  void passOn(Transactions connection, Relation heir) {
    connection.quietly("ALTER " + heir.sql() + " OWNER TO " + owner);
    if (!definition.isEmpty()) {
      // A user's view gets back the grants that it had, and none by default privileges.
      Grants.revokeAll(connection, heir);
    }
    grants.forEach(connection::quietly);
    new Comments(connection, heir).restore(comments);
  }
}
