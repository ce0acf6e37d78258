package dev.grainline.materialization;

import dev.grainline.check.Check;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.TableName;
import java.util.List;
import java.util.Locale;

/** A source, checked and placed in time. */
public record SourceNode(Source declared, Timing timing, List<Check> checks, List<Check> lateChecks)
    implements Node {
  @Override
  public List<Edge> edges() {
    return List.of();
  }

  @Override
  public String kindName() {
    return "source";
  }

  /** Whether it reads this table; a name with no schema is in {@code home}. */
  public boolean isTable(TableName table, String home) {
    return declared
        .settings()
        .find(SourceKeys.TABLE)
        .filter(unused -> !SourceKeys.isRemote(declared))
        .map(name -> name.replace("\"", ""))
        .map(name -> "." + (name.contains(".") ? name : home + "." + name))
        .filter(
            name -> name.toLowerCase(Locale.ROOT).endsWith(("." + table).toLowerCase(Locale.ROOT)))
        .isPresent();
  }
}
