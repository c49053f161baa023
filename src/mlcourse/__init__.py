"""The library of Perceptron to Diffusion: one module a topic, each made to be read.

Lecture 1: neighbours, regions, scaling, splits
Lecture 2: scores
Lecture 3: metrics
Lectures 4 and 5: fairness
Lecture 6: perceptron
Lecture 7: income, logistic
Lecture 8: descent
Lecture 9: regression
Lectures 9 and 10: features
Lecture 10: kernels
Lecture 11: softmax, stochastic
Lecture 12: text
Lecture 13: density, gaussian
Lecture 14: frogs, kernel_density, kmeans, mixture, quilt, yardsticks
Lecture 15: metropolis, pooling, shrinkage, student
Lecture 16: factors, pca
Lecture 17: backprop, networks, training
Lecture 18: dct, frog_vae, vae
Lecture 19: convnet, convolution, judge
Lecture 20: characters, language, next_character, ngram, recurrent, windowed,
    word_vectors
Lecture 21: attention, transformer
Lecture 22: flow, frog_flow, gan, toy_densities
Lecture 23: diffusion, exact_denoiser, frog_denoiser, frog_diffusion, unet
Lecture 24: copies, frog_gallery, frog_models
Appendix B: trees
Assignment 4: error_explorer, regressor
Warmups: counting, thumbnail
Used throughout: explore, images, keeping, sketch, style

`data` loads the data sets, and `checks` checks answers to the exercises. Wherever a
function takes a tensor, it also takes a NumPy array, a data frame, a Series or a list.
"""
