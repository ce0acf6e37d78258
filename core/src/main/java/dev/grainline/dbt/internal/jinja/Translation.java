package dev.grainline.dbt.internal.jinja;

import dev.grainline.sql.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Some of dbt's SQL as a template.
 *
 * @param vars those that it needs for what it sets itself
 */
public record Translation(String template, Map<String, Value> vars, List<Frozen> frozen) {
  /**
   * A piece that stands as dbt compiled it.
   *
   * @param danger what it has fixed that dbt would work out anew on each run
   */
  public record Frozen(int line, String jinja, Optional<String> danger) {}
}
