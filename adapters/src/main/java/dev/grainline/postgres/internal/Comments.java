package dev.grainline.postgres.internal;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.engine.Row;
import dev.grainline.jdbc.Link;
import dev.grainline.postgres.internal.Relations.Relation;
import dev.grainline.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The comments of a table or view and of its columns. */
record Comments(Transactions connection, Relation relation) {
  /** Each column's name with its comment or NULL, and the relation's own under an empty name. */
  static List<Row> read(Link link, Relation relation) {
    return link.query(
        """
        SELECT '', obj_description(%1$s, 'pg_class') UNION ALL
        SELECT attname, col_description(%1$s, attnum) FROM pg_attribute WHERE attrelid = %1$s AND attnum > 0 AND NOT attisdropped"""
            .formatted(relation.oid()));
  }

  /** See {@link Session#comment}. */
  void set(String text, Map<String, String> columns, boolean keepsOthers) {
    Map<String, String> wanted = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    columns.forEach((name, comment) -> wanted.put(LongNames.shorten(name), comment));
    wanted.put("", text);
    for (Row present : read(connection.link(), relation)) {
      String comment = wanted.getOrDefault(present.text(0), "");
      if (!comment.equals(present.text(1)) && !(comment.isEmpty() && keepsOthers)) {
        String subject =
            present.text(0).isEmpty()
                ? relation.sql()
                : "COLUMN " + relation.name().sql() + "." + quote(present.text(0));
        connection.execute("COMMENT ON " + subject + " IS " + Sql.text(comment));
      }
    }
  }

  /** Sets those that {@link #read} gave, where the columns still are. */
  void restore(List<Row> comments) {
    Map<String, String> columns = new HashMap<>();
    comments.stream()
        .filter(row -> !row.isNull(1))
        .forEach(row -> columns.put(row.text(0), row.text(1)));
    if (!columns.isEmpty()) {
      set(columns.getOrDefault("", ""), columns, true);
    }
  }
}
