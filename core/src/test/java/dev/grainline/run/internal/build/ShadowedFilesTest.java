package dev.grainline.run.internal.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShadowedFilesTest {
  @Test
  void aPathIsShadowedOnlyByOtherFilesThanTheProjects(@TempDir Path root) throws IOException {
    for (String file :
        List.of("p/data/a.csv", "p/own.csv", "w/data/a.csv", "w/other.csv", "both.csv")) {
      Files.createDirectories(root.resolve(file).getParent());
      Files.writeString(root.resolve(file), "");
    }
    assertThat(
            List.of(
                "data/a.csv",
                "data/*.csv",
                "**/a.csv",
                "own.csv",
                "other.csv",
                "../both.csv",
                "s3://b/a.csv"))
        .filteredOn(path -> ShadowedFiles.isShadowed(path, root.resolve("p"), root.resolve("w")))
        .containsExactly("data/a.csv", "data/*.csv", "**/a.csv");
  }
}
