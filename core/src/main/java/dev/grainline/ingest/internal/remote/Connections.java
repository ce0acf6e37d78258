package dev.grainline.ingest.internal.remote;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.spi.ConnectionType;
import dev.grainline.spi.FileStore;
import dev.grainline.spi.Sink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/** A project's connections, by name. */
public record Connections(Map<String, Connection> byName) {
  public static final Connections NONE = new Connections(Map.of());

  /** The types on the class path. */
  public static List<ConnectionType> installed() {
    List<ConnectionType> types = new ArrayList<>();
    ServiceLoader.load(ConnectionType.class, ConnectionType.class.getClassLoader())
        .forEach(types::add);
    return types;
  }

  /** Reports a source that has no connection of the kind that it needs. It connects to nothing. */
  public void check(Source source, Diagnostics diagnostics) {
    if (SourceKeys.isRemote(source)) {
      find(source, diagnostics);
    }
  }

  /** What a remote source is read through: a file store or a connector, as it needs. */
  public Connection of(Source source) {
    Diagnostics diagnostics = new Diagnostics();
    Optional<Connection> found = find(source, diagnostics);
    diagnostics.throwErrors();
    return found.orElseThrow();
  }

  private Optional<Connection> find(Source source, Diagnostics diagnostics) {
    Settings settings = source.settings();
    Optional<String> scheme = SourceKeys.scheme(source);
    Optional<String> name = settings.find(SourceKeys.CONNECTION);
    if (name.isEmpty()) {
      return implied(scheme.orElseThrow(), settings.at(SourceKeys.PATH), diagnostics);
    }
    Location at = settings.at(SourceKeys.CONNECTION);
    Connection named = byName.get(name.get());
    if (named == null) {
      diagnostics.error(
          at,
          "there is no connection \"" + name.get() + "\"",
          byName.isEmpty()
              ? "add it under connections: in grainline.yml"
              : Suggestions.fix(name.get(), byName.keySet()));
      return Optional.empty();
    }
    String type = named.type().name();
    if (named.type() instanceof Sink) {
      diagnostics.error(
          at,
          named.title() + " is of type " + type + ", which only takes exports",
          "name a store or a database");
      return Optional.empty();
    }
    boolean holdsFiles = named.type() instanceof FileStore;
    if (holdsFiles ? !scheme.equals(Optional.of(type)) : SourceKeys.isFiles(source)) {
      diagnostics.error(
          at,
          named.title() + " is of type " + type + ", and cannot read this source",
          holdsFiles ? "write path: " + type + "://BUCKET/FILES" : "write table: or query:");
      return Optional.empty();
    }
    return Optional.of(named);
  }

  /** The connection of an address that names none. */
  public static Optional<Connection> implied(String scheme, Location at, Diagnostics diagnostics) {
    List<ConnectionType> stores = installed().stream().filter(FileStore.class::isInstance).toList();
    for (ConnectionType store : stores) {
      if (store.name().equals(scheme)) {
        return Optional.of(
            new Connection("the default " + scheme + " settings", store, () -> Settings.empty(at)));
      }
    }
    diagnostics.error(
        at.concealed(),
        "\"path\" cannot read " + scheme + ":// addresses",
        stores.stream()
                .map(store -> ", or reach them as " + store.name() + "://BUCKET/FILES")
                .collect(joining("", "download the files", ""))
            + "; a connection's endpoint can name another store");
    return Optional.empty();
  }
}
