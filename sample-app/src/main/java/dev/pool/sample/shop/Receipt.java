package dev.pool.sample.shop;

record Receipt(long number, String item, int quantity, String thread) {}
