package dev.grainline.conformance;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Reads a server over plain JDBC. */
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
}
