package dev.grainline.dbt.internal;

import static java.util.Objects.requireNonNull;

import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Text;
import dev.grainline.config.Yaml;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Access;
import dev.grainline.engine.Adapter;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Session;
import dev.grainline.model.Places;
import dev.grainline.project.internal.dbt.DbtArtifacts;
import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.sql.Column;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The columns of the tables that dbt reads and has built: from its DuckDB file, or else from its
 * catalog.
 */
final class DbtTables {
  private final DbtArtifacts dbt;
  private final Map<String, Optional<List<DbtArtifacts.StoredColumn>>> seen = new HashMap<>();

  DbtTables(DbtArtifacts dbt, Optional<Path> warehouse) {
    this.dbt = dbt;
    Adapter.installed().stream()
        .filter(adapter -> adapter.isEmbedded() && adapter.dialect().name().equals(dbt.engine()))
        .findFirst()
        .ifPresent(adapter -> warehouse.ifPresent(file -> read(adapter, file)));
  }

  Optional<List<DbtArtifacts.StoredColumn>> columns(DbtNode node) {
    return seen.getOrDefault(node.id(), Optional.empty()).or(() -> dbt.columns(node));
  }

  Optional<List<String>> names(DbtNode node) {
    return columns(node)
        .map(columns -> columns.stream().map(DbtArtifacts.StoredColumn::name).toList());
  }

  /** Whether the warehouse was read, and has no such table. */
  boolean isMissing(DbtNode node) {
    return seen.containsKey(node.id()) && seen.get(node.id()).isEmpty();
  }

  private void read(Adapter adapter, Path file) {
    Text path = Text.of("profiles.yml", file.toString());
    Yaml keys =
        new Yaml.Mapping(
            List.of(new Yaml.Entry(Text.of("profiles.yml", "path"), new Yaml.Scalar(path, false))),
            path.at());
    Settings target = new Section("a target", adapter.keys()).readWhatFits(keys, new Diagnostics());
    Access access =
        new Access(
            Access.Mode.READ,
            requireNonNull(file.getParent()),
            ZoneOffset.UTC,
            new Places("main"),
            "import",
            Duration.ZERO);
    try (Engine engine = adapter.open(target, access);
        Session session = engine.session("import", statement -> {})) {
      for (DbtNode node : dbt.nodes()) {
        if (node.is("source") || (node.isBuilt() && !node.isEphemeral())) {
          Optional<List<Column>> columns = session.columns(node.table());
          if (columns.isPresent() || !session.exists(node.table())) {
            seen.put(
                node.id(),
                columns.map(
                    all ->
                        all.stream()
                            .map(
                                column ->
                                    new DbtArtifacts.StoredColumn(
                                        column.name(), session.dialect().type(column.stored())))
                            .toList()));
          }
        }
      }
    } catch (GrainlineException unreadable) {
      // Another program holds the file, so the catalog is all that is known.
      seen.clear();
    }
  }
}
