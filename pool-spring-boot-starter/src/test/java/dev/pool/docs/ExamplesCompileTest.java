package dev.pool.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaFileManager;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiles every Java block of the manual, from a package that sees only the public API. */
@Timeout(120)
class ExamplesCompileTest {
  private static final Path ROOT = Path.of("..");

  /** Shared, so that the class path's jars are opened once. */
  private static final JavaFileManager FILES =
      Example.JAVAC.getStandardFileManager(null, null, null);

  @TempDir Path output;

  @AfterAll
  static void closeJars() throws IOException {
    FILES.close();
  }

  static List<Example> examples() throws IOException {
    List<Path> pages = new ArrayList<>(List.of(ROOT.resolve("README.md")));
    try (DirectoryStream<Path> docs = Files.newDirectoryStream(ROOT.resolve("docs"), "*.md")) {
      docs.forEach(pages::add);
    }
    List<Example> examples = new ArrayList<>();
    for (Path page : pages) {
      examples.addAll(Example.in(ROOT.relativize(page).toString(), Files.readString(page)));
    }
    return examples;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("examples")
  void compiles(Example example) throws IOException {
    assertThat(example.problems(FILES, output))
        .as("Mend the example, or add what it takes for granted to Vocabulary")
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pool.noSuchMethod();",
        "@Bean Executor wrongType() { return order; }",
        "class Elided { void run() { ... } }",
        "Future raw = pool.submit(() -> 1);",
        "PoolLifecycle notPublic;"
      })
  void mistakeIsReportedWithItsLineInThePage(String mistake) throws IOException {
    String page = "Text\n\n```java\nimport java.io.File;\nFile file;\n" + mistake + "\n```\n";

    assertThat(Example.in("page.md", page).get(0).problems(FILES, output))
        .isNotEmpty()
        .allMatch(problem -> problem.startsWith("page.md:6: "));
  }

  @Test
  void everyKindOfJavaFenceIsFound() {
    String page =
        """
        ```java
        plain
        ```
        ```javascript
        other
        ```
        1. A step
           ``` Java title
           indented
           ```
        ~~~java
        unclosed
        """;

    assertThat(Example.in("page.md", page))
        .extracting(example -> example.code().strip())
        .containsExactly("plain", "indented", "unclosed");
  }
}
