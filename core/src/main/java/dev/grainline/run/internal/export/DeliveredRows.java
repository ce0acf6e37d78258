package dev.grainline.run.internal.export;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.grainline.ingest.HashedKeys;
import dev.grainline.project.Project;
import dev.grainline.project.internal.ExportTarget;
import dev.grainline.spi.Sink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Tells where an erased entity stays in what a model has delivered.
 *
 * @param columns those of the model that hold the entity's key
 */
record DeliveredRows(ExportedModel model, HashedKeys keys, Set<String> columns) {
  /** Deletes the unfinished files of killed runs, which were never delivered. */
  static void deleteDrafts(Project project, List<ExportedModel> models, Consumer<String> notes) {
    List<Path> folders = new ArrayList<>(List.of(BodyFiles.uploads(project)));
    models.stream()
        .flatMap(model -> model.targets().stream())
        .filter(target -> target.connection().isEmpty())
        .forEach(target -> folders.add(project.directory().resolve(target.address())));
    for (Path folder : folders) {
      try {
        BodyFiles.deleteDrafts(folder);
      } catch (IOException e) {
        notes.accept("unfinished files in " + folder + ", whose names end in .draft: delete them");
      }
    }
  }

  /** One line for the erasure's report. Only a local folder is searched. */
  String describe(ExportTarget target) {
    boolean isTopic = target.connection().filter(each -> each.type() instanceof Sink).isPresent();
    String place =
        "%s %s, to which %s is exported: subscribers are sent deletions, and what was delivered stays"
            .formatted(
                isTopic ? "the topic" : "the files in", target.address(), model.model().name());
    if (target.connection().isPresent() || columns.isEmpty()) {
      return place;
    }
    List<String> names = new ArrayList<>();
    try {
      Path folder = model.store().warehouse().project().directory().resolve(target.address());
      for (Path file : BodyFiles.delivered(folder)) {
        try (Stream<String> lines = Files.lines(file)) {
          if (lines.anyMatch(this::isEntitys)) {
            names.add(target.address() + "/" + file.getFileName());
          }
        }
      }
    } catch (IOException | UncheckedIOException | JsonParseException e) {
      return place + "; they cannot all be read, so any may hold the key";
    }
    return names.isEmpty()
        ? place
        : place + "; these have rows with the key: " + String.join(", ", names);
  }

  private boolean isEntitys(String line) {
    return JsonParser.parseString(line) instanceof JsonObject event
        && Stream.of("before", "after")
            .anyMatch(
                side ->
                    event.get(side) instanceof JsonObject row
                        && row.entrySet().stream()
                            .anyMatch(
                                cell -> columns.contains(cell.getKey()) && isKey(cell.getValue())));
  }

  private boolean isKey(JsonElement value) {
    if (value.isJsonArray()) {
      return value.getAsJsonArray().asList().stream().anyMatch(this::isKey);
    }
    return value.isJsonPrimitive()
        && keys.has(
            value.getAsJsonPrimitive().isNumber() ? value.getAsBigDecimal() : value.getAsString());
  }
}
