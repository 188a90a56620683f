package dev.pool.sample.shop;

import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Positive;

record Order(
    @NotBlank @Email String email, @NotBlank String item, @NotNull @Positive Integer quantity) {}
