package dev.grainline.model;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Shapes;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.Value;
import java.util.List;

/** The keys that sources and models share. */
public final class Keys {
  public static final Key<String> DESCRIPTION =
      Key.of("description", Shapes.TEXT, "What this is, for the docs site.").outsideDefinition();
  public static final Key<String> OWNER =
      Key.of("owner", Shapes.TEXT, "Who answers for it; chooses where alerts go.")
          .outsideDefinition();
  public static final Key<List<String>> TAGS =
      Key.of("tags", Shapes.NAMES, "Labels for tag: selectors.")
          .orElse(List.of())
          .outsideDefinition();
  public static final Key<List<Named<Value>>> META =
      Key.of(
              "meta",
              Shapes.mapOf(Shapes.VALUE),
              "Anything else, for the docs site and the manifest.")
          .orElse(List.of())
          .outsideDefinition();
  public static final Key<String> TIME =
      Key.of("time", Shapes.TEXT, "The column that places a row in time.");
  public static final Key<SqlType> TYPE =
      Key.of(
          "type",
          Shapes.TYPE,
          "The column's type. A value that cannot take it without loss is refused.");
  public static final Key<String> ENTITY =
      Key.of("entity", Shapes.TEXT, "Whose key the column holds, for erase.").outsideDefinition();

  private Keys() {}
}
