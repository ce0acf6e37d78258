package dev.grainline.project.internal;

import dev.grainline.config.Settings;
import dev.grainline.config.Text;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.ingest.internal.remote.Connection;
import dev.grainline.ingest.internal.remote.Connections;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.internal.ExportKeys;
import dev.grainline.spi.FileStore;
import dev.grainline.spi.Sink;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One place that a model's changes are sent to.
 *
 * @param name tells it from the others, to users and in the ledger
 * @param address a folder, a folder in a store, or a topic
 * @param connection none for a local folder
 */
public record ExportTarget(String name, String address, Optional<Connection> connection) {
  private static final Pattern REMOTE = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+)://([^/]*).*");

  /**
   * A model's exports on one of the project's targets, without those whose mistakes it reports. It
   * connects to nothing.
   */
  public static List<ExportTarget> of(
      ModelNode model,
      Connections connections,
      String chosen,
      List<String> known,
      Diagnostics diagnostics) {
    List<Settings> declared = model.declared().get(ExportKeys.EXPORTS);
    Location at = model.declared().at(ExportKeys.EXPORTS);
    if (!declared.isEmpty() && model.timing().form() == Timing.Form.VIEW) {
      diagnostics.error(
          at,
          "a view publishes no rows, so it has no changes to export",
          "make it a table, or export what it reads");
    } else if (!declared.isEmpty() && model.key().isEmpty()) {
      diagnostics.error(
          at,
          "an event names its row by the grain, and " + model.name() + " has none",
          "add grain: with the columns that identify a row");
    }
    Map<String, ExportTarget> targets = new LinkedHashMap<>();
    for (Settings export : declared) {
      boolean isChosen = isOn(export, chosen, known, diagnostics);
      read(export, connections, diagnostics)
          .filter(unused -> isChosen)
          .filter(target -> targets.put(target.name(), target) != null)
          .ifPresent(
              twice ->
                  diagnostics.error(
                      export.at(), twice.name() + " is listed twice", "take one out"));
    }
    return List.copyOf(targets.values());
  }

  private static boolean isOn(
      Settings export, String chosen, List<String> known, Diagnostics diagnostics) {
    Optional<List<Text>> names = export.find(ExportKeys.TARGETS);
    names.orElse(List.of()).stream()
        .filter(name -> !known.contains(name.value()))
        .forEach(
            name ->
                diagnostics.error(
                    name.at(),
                    "there is no target \"" + name + "\"",
                    Suggestions.fix(name.value(), known)));
    return names
        .map(all -> all.stream().anyMatch(name -> name.value().equals(chosen)))
        .orElse(true);
  }

  private static Optional<ExportTarget> read(
      Settings export, Connections connections, Diagnostics diagnostics) {
    Optional<String> name = export.find(ExportKeys.CONNECTION);
    Optional<Connection> named = name.map(connections.byName()::get);
    if (name.isPresent() && named.isEmpty()) {
      return refuse(
          diagnostics,
          export.at(ExportKeys.CONNECTION),
          "there is no connection \"" + name.get() + "\"",
          connections.byName().isEmpty()
              ? "add it under connections: in grainline.yml"
              : Suggestions.fix(name.get(), connections.byName().keySet()));
    }
    if (export.has(ExportKeys.PATH) == export.has(ExportKeys.TOPIC)) {
      return refuse(
          diagnostics,
          export.at(),
          "an export has a path or a topic",
          "write {path: FOLDER} or {connection: NAME, topic: TOPIC}");
    }
    if (export.has(ExportKeys.TOPIC)) {
      return named.filter(connection -> connection.type() instanceof Sink).isPresent()
          ? Optional.of(
              new ExportTarget(
                  name.orElseThrow() + ":" + export.get(ExportKeys.TOPIC),
                  export.get(ExportKeys.TOPIC),
                  named))
          : refuse(
              diagnostics,
              export.at(ExportKeys.TOPIC),
              "a topic needs a connection that has topics",
              "add connection: with one of type kafka");
    }
    String path =
        export
            .get(ExportKeys.PATH)
            .replaceFirst("^(\\./)+(?=.)", "")
            .replaceFirst("(?<=[^/])/+$", "");
    Matcher remote = REMOTE.matcher(path);
    if (!remote.matches()) {
      return name.isEmpty() && !path.isBlank() && path.indexOf('\0') < 0
          ? Optional.of(new ExportTarget(path, path, Optional.empty()))
          : refuse(
              diagnostics,
              export.at(ExportKeys.PATH),
              "this is no folder to export to",
              "write a folder with no connection, or s3://BUCKET/FOLDER");
    }
    if (remote.group(2).contains("@") || path.contains("?")) {
      return refuse(
          diagnostics,
          export.at(ExportKeys.PATH).concealed(),
          "a path holds no credentials",
          "put them in a connection");
    }
    return named
        .or(() -> Connections.implied(remote.group(1), export.at(ExportKeys.PATH), diagnostics))
        .flatMap(
            connection ->
                connection.type() instanceof FileStore
                        && connection.type().name().equals(remote.group(1))
                    ? Optional.of(new ExportTarget(path, path, Optional.of(connection)))
                    : refuse(
                        diagnostics,
                        export.at(ExportKeys.CONNECTION),
                        connection.title() + " cannot reach this path",
                        "name a connection of type " + remote.group(1)));
  }

  private static Optional<ExportTarget> refuse(
      Diagnostics diagnostics, Location at, String message, String fix) {
    diagnostics.error(at, message, fix);
    return Optional.empty();
  }
}
