package dev.grainline.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.ingest.Sources;
import dev.grainline.internal.Parallel;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.internal.session.FileCatalog;
import dev.grainline.time.Interval;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Writes each model's query, for its first partition, with no warehouse. */
public final class Compiler {
  private final Project project;
  private final Sources sources;

  public Compiler(Project project) {
    this.project = project;
    this.sources = Warehouse.sources(project, Clock.system(project.zone()));
  }

  /** Writes the SQL of the selected models, and gives the folder that it is in. */
  public static Path compile(Project project, Set<Ref> selected) {
    Compiler compiler = new Compiler(project);
    Path folder = project.workDirectory().resolve("compiled");
    try {
      Files.createDirectories(folder);
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          if (!project.has(Ref.model(file.getFileName().toString().replaceFirst("\\.sql$", "")))) {
            Files.delete(file);
          }
        }
      }
      List<ModelNode> models =
          project.models().stream().filter(model -> selected.contains(model.ref())).toList();
      Parallel.each(
          models,
          model ->
              update(folder.resolve(model.name() + ".sql"), compiler.sql(model).getBytes(UTF_8)));
    } catch (IOException | UncheckedIOException e) {
      throw new GrainlineException(
          Outcome.FAILED, "cannot write to " + folder + ": " + e.getMessage(), e);
    }
    return folder;
  }

  /** Replacing a file takes several times as long as reading it. */
  private static void update(Path file, byte[] content) {
    try {
      if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), content)) {
        Files.write(file, content);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** The model's query, under a heading that says what had to be assumed in writing it. */
  public String sql(ModelNode model) {
    Interval first = model.firstPartition();
    String heading =
        "-- "
            + model.name()
            + " ("
            + model.kindName()
            + ")"
            + model
                .calendar()
                .map(calendar -> ": its partition " + calendar.describe(first))
                .orElse("");
    FileCatalog catalog = new FileCatalog(project, sources, model);
    Context context = Context.of(catalog, project::node, project.zone());
    List<String> notes = new ArrayList<>();
    String query;
    try {
      query = catalog.noting(() -> model.rows(context, first).select(), notes::add);
    } catch (GrainlineException untold) {
      query =
          model.recipe().inputs().stream()
              .map(input -> input.sketch(context, model.timing(), first))
              .collect(joining("\n;\n\n"));
      notes.add(
          "This is its input. Anything that its kind adds needs columns or types that only a run knows.");
    }
    return heading
        + notes.stream().map(note -> "\n-- " + note.replaceAll("\\R", " ")).collect(joining())
        + "\n"
        + query
        + "\n";
  }
}
