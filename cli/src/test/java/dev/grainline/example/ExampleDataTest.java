package dev.grainline.example;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExampleDataTest {
  @Test
  void theCommittedDataIsWhatTheGeneratorMakes() throws IOException {
    Path data = Path.of("..", "example-project", "data");
    Map<String, List<String>> committed = new TreeMap<>();
    long bytes = 0;
    try (Stream<Path> tree = Files.walk(data)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        committed.put(
            data.relativize(file).toString().replace('\\', '/'), Files.readAllLines(file));
        bytes += Files.size(file);
      }
    }
    Map<String, List<String>> generated = ExampleData.generate();
    assertThat(committed.keySet()).isEqualTo(generated.keySet());
    generated.forEach(
        (path, lines) -> assertThat(committed.get(path)).as(path).containsExactlyElementsOf(lines));
    assertThat(bytes).isLessThan(1_000_000);
  }
}
