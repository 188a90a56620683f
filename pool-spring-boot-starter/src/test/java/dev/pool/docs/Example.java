package dev.pool.docs;

import static java.util.stream.Collectors.joining;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * A Java block of a Markdown page: statements, or else the members of a class, with any imports
 * that it needs beyond the {@link Vocabulary}.
 *
 * @param line the line of its opening fence
 */
record Example(String page, long line, String code) {
  static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

  /** A block that is never closed runs to the end of the page, as Markdown has it. */
  private static final Pattern BLOCK =
      Pattern.compile("(?ims)(`{3,}|~{3,}) *java\\b[^\\n]*\\n(.*?)(?:^ *\\1|\\z)");

  private static final Pattern IMPORT = Pattern.compile("(?m)^ *import [^;]+;");

  static List<Example> in(String page, String markdown) {
    return BLOCK
        .matcher(markdown)
        .results()
        .map(b -> new Example(page, markdown.substring(0, b.end(1)).lines().count(), b.group(2)))
        .toList();
  }

  /** Returns the compiler's errors and warnings, each with its line in the page. */
  List<String> problems(JavaFileManager files, Path output) throws IOException {
    JavaFileObject statements = source("void example() throws Exception {", "}");
    var syntax = new DiagnosticCollector<JavaFileObject>();
    task(statements, files, output, syntax).parse();
    JavaFileObject source = syntax.getDiagnostics().isEmpty() ? statements : source("", "");

    var found = new DiagnosticCollector<JavaFileObject>();
    task(source, files, output, found).call();
    return found.getDiagnostics().stream()
        // Warnings about the libraries' class files are not the example's.
        .filter(d -> d.getKind() == Diagnostic.Kind.ERROR || source.equals(d.getSource()))
        .map(d -> page + ":" + (line + d.getLineNumber() - 1) + ": " + d.getMessage(Locale.ROOT))
        .toList();
  }

  private static JavacTask task(
      JavaFileObject source,
      JavaFileManager files,
      Path output,
      DiagnosticCollector<JavaFileObject> diagnostics) {
    List<String> options =
        List.of("-proc:none", "-Xlint:deprecation,rawtypes,unchecked", "-d", output.toString());
    return (JavacTask) JAVAC.getTask(null, files, diagnostics, options, null, List.of(source));
  }

  /** All that precedes the code is on one line, which stands for the fence. */
  private JavaFileObject source(String open, String close) {
    String text =
        "package dev.pool.docs; %s %s abstract class Snippet extends Vocabulary { %s\n%s%s}"
            .formatted(
                Vocabulary.IMPORTS.stream().map(name -> "import " + name + ";").collect(joining()),
                IMPORT.matcher(code).results().map(MatchResult::group).collect(joining()),
                open,
                IMPORT.matcher(code).replaceAll(""),
                close);
    return new SimpleJavaFileObject(URI.create("docs:/Snippet.java"), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
      }
    };
  }

  @Override
  public String toString() {
    return page + ":" + line;
  }
}
