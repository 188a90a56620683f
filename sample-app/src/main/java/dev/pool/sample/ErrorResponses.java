package dev.pool.sample;

import static java.util.stream.Collectors.joining;

import java.util.concurrent.CancellationException;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;

/** Turns failed requests into answers that name the cause. */
@RestControllerAdvice
class ErrorResponses extends ResponseEntityExceptionHandler {
  /** A full pool refused the request's task, or dropped it and so cancelled its future. */
  @ExceptionHandler({RejectedExecutionException.class, CancellationException.class})
  ProblemDetail tryAgainLater(RuntimeException cause) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, cause.getMessage());
  }

  @Override
  protected ResponseEntity<Object> handleMethodArgumentNotValid(
      MethodArgumentNotValidException invalid,
      HttpHeaders headers,
      HttpStatusCode status,
      WebRequest request) {
    String mistakes =
        invalid.getFieldErrors().stream()
            .map(error -> error.getField() + " " + error.getDefaultMessage())
            .sorted()
            .collect(joining("; "));
    return ResponseEntity.status(status).body(ProblemDetail.forStatusAndDetail(status, mistakes));
  }
}
