package dev.grainline.project;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.config.Yaml;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.internal.remote.Connection;
import dev.grainline.ingest.internal.remote.Connections;
import dev.grainline.spi.ConnectionType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code connections}. Their variables are read from the environment only to connect. */
final class ConnectionKeys {
  static final Key<List<Named<Yaml>>> CONNECTIONS =
      Key.of(
              "connections",
              Shapes.mapOf(Shapes.UNREAD),
              "The object stores and databases that sources are read from, and the places that exports go to, by name. ${NAME} and ${NAME:-default} are read from the environment when one is used.")
          .orElse(List.of());

  private ConnectionKeys() {}

  static Section section(ConnectionType type) {
    List<Key<?>> keys = new ArrayList<>();
    keys.add(
        Key.of(Target.TYPE, Shapes.choice(List.of(type.name()), word -> word), "What it reaches.")
            .required());
    keys.addAll(type.keys());
    return new Section("a connection of type " + type.name(), keys);
  }

  static Connections read(
      Settings project, Map<String, String> environment, Diagnostics diagnostics) {
    if (project.get(CONNECTIONS).isEmpty()) {
      return Connections.NONE;
    }
    Shape<ConnectionType> types = Shapes.choice(Connections.installed(), ConnectionType::name);
    Map<String, Connection> byName = new LinkedHashMap<>();
    Diagnostics found = new Diagnostics();
    for (Named<Yaml> entry : project.get(CONNECTIONS)) {
      String title = "the connection \"" + entry.name() + "\"";
      if (!(entry.value() instanceof Yaml.Mapping keys) || keys.find(Target.TYPE).isEmpty()) {
        found.error(entry.at(), title + " needs a type", "add type: " + types.describe());
        continue;
      }
      types
          .read(keys.find(Target.TYPE).orElseThrow().value(), found)
          .ifPresent(
              type -> {
                Variables.checkWritten(section(type), keys, found);
                byName.put(
                    entry.name(),
                    new Connection(title, type, () -> settings(title, type, keys, environment)));
              });
    }
    found.all().forEach(mistake -> diagnostics.add(Variables.concealed(mistake)));
    return new Connections(byName);
  }

  private static Settings settings(
      String title, ConnectionType type, Yaml keys, Map<String, String> environment) {
    Diagnostics found = new Diagnostics();
    Yaml expanded = Variables.expand(keys, title, environment, found);
    Settings settings =
        found.errorCount() > 0
            ? Settings.empty(keys.at())
            : section(type).readWhatFits(expanded, found);
    if (found.errorCount() > 0) {
      throw GrainlineException.failed(
          found.all().stream()
              .map(mistake -> Variables.concealed(mistake).render())
              .collect(joining("\n\n")));
    }
    return settings;
  }
}
