package dev.grainline.project.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.Project;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that the last run on a target saw in each source, kept in the work folder. The source
 * may have changed since, so they are only ever a hint.
 */
public record SeenColumns(Project project) {
  private static final Gson JSON = new Gson();

  /** What a file holds: where the source was, and each column's name and type. */
  private static final class Seen {
    @Nullable String place;
    @Nullable Map<String, String> columns;
  }

  public void record(Source source, List<Column> columns) {
    Map<String, String> types = new LinkedHashMap<>();
    columns.forEach(column -> types.put(column.name(), column.type().toString()));
    Seen seen = new Seen();
    seen.place = place(source);
    seen.columns = types;
    String text = JSON.toJson(seen) + "\n";
    try {
      if (!Files.exists(file(source)) || !Files.readString(file(source)).equals(text)) {
        Files.createDirectories(folder());
        Files.writeString(file(source), text);
      }
    } catch (IOException unwritable) {
      // A hint is not worth failing a run for.
    }
  }

  /** Nothing if no run has seen the source where it is now declared to be. */
  public Optional<List<Column>> of(Source source) {
    try {
      return Optional.ofNullable(JSON.fromJson(Files.readString(file(source)), Seen.class))
          .filter(seen -> place(source).equals(seen.place))
          .map(seen -> seen.columns)
          .map(
              types ->
                  types.entrySet().stream()
                      .map(each -> column(each.getKey(), String.valueOf(each.getValue())))
                      .toList());
    } catch (IOException | JsonParseException missingOrTorn) {
      return Optional.empty();
    }
  }

  private static Column column(String name, String type) {
    return new Column(name, SqlType.parse(type).orElse(new SqlType.Native(type)));
  }

  private static String place(Source source) {
    return Stream.of(
            SourceKeys.CONNECTION,
            SourceKeys.PATH,
            SourceKeys.SHEET,
            SourceKeys.TABLE,
            SourceKeys.QUERY)
        .flatMap(key -> source.settings().find(key).stream())
        .collect(joining(" "));
  }

  private Path folder() {
    return project.workDirectory().resolve("seen");
  }

  private Path file(Source source) {
    return folder()
        .resolve(source.name() + "." + URLEncoder.encode(project.targetName(), UTF_8) + ".json");
  }
}
