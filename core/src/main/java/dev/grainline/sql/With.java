package dev.grainline.sql;

import java.util.ArrayList;
import java.util.List;

/** A query written as named steps. */
public final class With {
  private final List<String> steps = new ArrayList<>();

  /** Adds {@code name AS (select)}; the name may carry a column list. */
  public With step(String name, String select) {
    steps.add(name + " AS " + Sql.subquery(select));
    return this;
  }

  /** The whole query, ending in {@code select}. */
  public String then(String select) {
    return steps.isEmpty() ? select : "WITH " + String.join(",\n", steps) + "\n" + select;
  }
}
