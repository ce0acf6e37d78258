package dev.grainline.conformance;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** What tests ask of a server over plain JDBC. */
public final class Queries {
  private Queries() {}

  /** One column of a query's rows, from 1. */
  public static List<String> column(Statement server, String query, int position)
      throws SQLException {
    List<String> values = new ArrayList<>();
    try (ResultSet results = server.executeQuery(query)) {
      while (results.next()) {
        values.add(results.getString(position));
      }
    }
    return values;
  }

  /** Drops the views and tables of a schema on Spark, where Iceberg drops no schema with them. */
  public static void emptySparkSchema(Statement spark, String schema) throws SQLException {
    for (String kind : List.of("VIEW", "TABLE")) {
      for (String name : column(spark, "SHOW " + kind + "S IN " + schema, 2)) {
        spark.execute("DROP %s IF EXISTS %s.`%s`".formatted(kind, schema, name.replace("`", "``")));
      }
    }
  }
}
