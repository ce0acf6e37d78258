package dev.grainline.run.internal.report;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.grainline.config.Schemas;
import dev.grainline.project.Project;
import dev.grainline.run.ModelResult;
import dev.grainline.run.RunListener;
import dev.grainline.run.RunReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.temporal.ChronoUnit;

/** Writes {@code run_results.json}. */
public final class RunResultsFile {
  private RunResultsFile() {}

  public static void write(Project project, RunReport report, RunListener listener) {
    write(project.workDirectory(), report, listener);
  }

  static Path in(Path workDirectory) {
    return workDirectory.resolve("run_results.json");
  }

  static void write(Path workDirectory, RunReport report, RunListener listener) {
    Path file = in(workDirectory);
    try {
      Files.createDirectories(workDirectory);
      Path draft = file.resolveSibling("run_results." + report.runId() + ".tmp");
      Files.writeString(
          draft,
          new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(json(report))
              + "\n");
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      listener.message(RunListener.Level.WARNING, "cannot write " + file + ": " + e.getMessage());
    }
  }

  private static JsonObject json(RunReport report) {
    JsonArray models = new JsonArray();
    for (ModelResult result : report.models()) {
      JsonObject model = new JsonObject();
      model.addProperty("name", result.name());
      model.addProperty("status", result.status().toString());
      model.addProperty("partitions", result.partitions());
      model.addProperty("rows", result.rows());
      model.addProperty("statements", result.statements());
      model.addProperty("seconds", rounded(result.seconds()));
      model.add("problems", Schemas.strings(result.problems()));
      models.add(model);
    }
    JsonObject json = new JsonObject();
    json.addProperty("run_id", report.runId());
    json.addProperty("target", report.target());
    json.addProperty("started_at", report.startedAt().truncatedTo(ChronoUnit.SECONDS).toString());
    json.addProperty("seconds", rounded(report.seconds()));
    json.addProperty("exit_status", report.outcome().exitStatus());
    json.add("problems", Schemas.strings(report.problems()));
    json.add("models", models);
    return json;
  }

  private static double rounded(double seconds) {
    return Math.round(seconds * 1000) / 1000.0;
  }
}
