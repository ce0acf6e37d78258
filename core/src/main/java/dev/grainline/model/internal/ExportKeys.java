package dev.grainline.model.internal;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.config.Text;
import java.util.List;

/** The keys that say where a model's changes are sent. */
public final class ExportKeys {
  public static final Key<String> PATH =
      Key.of(
          "path",
          Shapes.TEXT,
          "A folder, from the project's, or s3://BUCKET/FOLDER. Each body of work is one file in it.");
  public static final Key<String> CONNECTION =
      Key.of("connection", Shapes.TEXT, "The connection that reaches the topic, or the bucket.");
  public static final Key<String> TOPIC =
      Key.of(
          "topic",
          Shapes.TEXT,
          "A topic of the connection's. Each body of work is one transaction.");
  public static final Key<List<Text>> TARGETS =
      Key.of(
          "targets", Shapes.listOf(Shapes.LOCATED), "The targets that send there. Default: all.");
  public static final Key<List<Settings>> EXPORTS =
      Key.of(
              "exports",
              Shapes.listOf(Section.of("an export", PATH, CONNECTION, TOPIC, TARGETS)),
              "Where the table's changes are sent, as events. The model needs a grain.")
          .orElse(List.of())
          .outsideDefinition();

  private ExportKeys() {}
}
