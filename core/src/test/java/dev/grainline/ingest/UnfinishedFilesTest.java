package dev.grainline.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.file.FileListing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnfinishedFilesTest {
  @Test
  void theyArePassedOverUnlessAPatternSpellsThemOut(@TempDir Path project) throws IOException {
    Files.createDirectories(project.resolve("data/_delta_log"));
    for (String name :
        List.of("a.csv", "b.csv.part", "c.TMP", "d.csv.bak", "e.crdownload", "_delta_log/0.json")) {
      Files.writeString(project.resolve("data/" + name), "id");
    }
    Function<String, List<String>> names =
        pattern ->
            FileListing.of(project, pattern, Optional.empty()).files().stream()
                .map(DataFile::name)
                .toList();
    assertThat(names.apply("data")).containsExactly("data/a.csv");
    assertThat(names.apply("data/*.csv*")).containsExactly("data/a.csv");
    assertThat(names.apply("data/*.bak")).containsExactly("data/d.csv.bak");
    assertThat(names.apply("data/c.TMP")).containsExactly("data/c.TMP");
  }
}
