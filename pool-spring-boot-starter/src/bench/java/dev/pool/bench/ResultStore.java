package dev.pool.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One file per workload and JDK, so separate runs add up and a rerun replaces only its own. */
final class ResultStore {
  private static final String PREFIX = "java-" + Runtime.version().feature() + "-";

  private final ObjectMapper json = new ObjectMapper();
  private final Path directory;

  ResultStore(Path directory) throws IOException {
    this.directory = Files.createDirectories(directory);
  }

  void save(Result result) throws IOException {
    json.writeValue(file(result.workload()).toFile(), result);
  }

  /** Returns the results of this JDK. */
  List<Result> load() throws IOException {
    List<Result> results = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, PREFIX + "*.json")) {
      for (Path file : files) {
        results.add(json.readValue(file.toFile(), Result.class));
      }
    }
    return results;
  }

  private Path file(String workload) {
    return directory.resolve(PREFIX + workload + ".json");
  }
}
